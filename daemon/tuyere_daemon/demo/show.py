"""Runs the demo: a real daemon in its own process, fed by a replay, with its output printed as it arrives."""

import asyncio
import json
import os
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import click
from aiokafka import AIOKafkaConsumer

from tuyere_daemon.demo.broker import embedded_broker
from tuyere_daemon.history_store import train_and_store
from tuyere_daemon.kafka.cluster import Cluster
from tuyere_daemon.lines import describe
from tuyere_daemon.store import Store, jobs, open_store, outbox, states
from tuyere_plant.clock import HOUR, rfc3339
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace
from tuyere_plant.furnace_file import load_furnace
from tuyere_plant.history import load_history
from tuyere_plant.readings import Readings
from tuyere_simulator.replay import replay

Progress = Callable[[str, float], None]
QUIET_MS = 3000


class Demo:
    def __init__(
        self, furnace: Furnace, cluster: Cluster, store: Store, url: str, daemon: subprocess.Popen[bytes]
    ) -> None:
        self._furnace, self._cluster, self._store, self._url, self._daemon = furnace, cluster, store, url, daemon

    def train(self, history: Sequence[Path], hours: int, progress: Progress) -> Readings:
        """Trains on all but the last `hours`, and returns those."""
        progress("Reading history", 0)
        readings = load_history(self._furnace, history)
        import_module("torch")  # while the daemon compiles what both need
        start = int(readings.arrival[-1]) - hours * HOUR
        model = train_and_store(self._store, self._furnace, readings, start, progress)
        click.echo(f"Trained model {model.id} on the hours up to {rfc3339(model.last_hour, self._furnace.zone)}.")
        return readings.split(start)[1]

    def play(self, readings: Readings, speed: float | None) -> None:
        click.echo(f"\nConsole  {self._url}\nMetrics  {self._url}/metrics")
        click.echo(f"Kafka    kcat -C -b {self._cluster.brokers} -t {self._cluster.topic('predictions')}\n")
        asyncio.run(self._play(readings, speed))

    async def _play(self, readings: Readings, speed: float | None) -> None:
        options, topic = self._cluster.client_options(), self._cluster.topic
        outputs = (topic("predictions"), topic("recommendations"))
        async with AIOKafkaConsumer(
            *outputs, **options, auto_offset_reset="earliest", fetch_max_wait_ms=50
        ) as consumer:
            sending = asyncio.create_task(
                replay(self._furnace, readings, options, topic("readings"), speed, lambda *_: None)
            )
            while True:
                finished = sending.done() and self._is_idle(len(readings))
                arrived = await consumer.getmany(timeout_ms=QUIET_MS)
                for record in (record for records in arrived.values() for record in records):
                    message: dict[str, Any] = json.loads(record.value)
                    click.echo(describe(message))
                if self._daemon.poll() is not None:
                    raise InputError("the daemon stopped; its message is above")
                if sending.done():
                    sending.result()
                if finished and not arrived:
                    return

    def _is_idle(self, sent: int) -> bool:
        consumed = sum(position.next_offset for position in states.positions(self._store))
        advice_due = any(job.kind == "advice" and not job.error for job in jobs.waiting(self._store))
        return consumed >= sent and not advice_due and not outbox.unsent_count(self._store)

    def wait(self) -> None:
        self._daemon.wait()


@contextmanager
def start_demo(furnace_file: Path, folder: Path, listen: str | None) -> Iterator[Demo]:
    furnace, store = load_furnace(furnace_file), open_store(f"sqlite:///{folder / 'tuyere.db'}")
    listen = listen or f"127.0.0.1:{_free_port(9410)}"
    # A production set-up in the environment must not reach the demo's daemon.
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith("TUYERE_") or "TOKEN" in name
    }
    with embedded_broker() as brokers:
        options = ["--brokers", brokers, "--store", store.url, "--listen", listen, "--log-level", "error"]
        daemon = subprocess.Popen(
            [sys.executable, "-m", "tuyere_daemon", "run", furnace_file, *options], env=environment
        )
        try:
            yield Demo(furnace, Cluster(brokers), store, f"http://{listen}", daemon)
        finally:
            daemon.terminate()
            daemon.wait()


def _free_port(wanted: int) -> int:
    try:
        with socket.create_server(("127.0.0.1", wanted)) as probe:
            return int(probe.getsockname()[1])
    except OSError:
        return _free_port(0)
