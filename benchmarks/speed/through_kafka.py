"""Timings from a reading produced to its prediction consumed, on Apache Kafka. Rows are (work, Tuyere, peer, note)."""

import signal
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager

import joblib
import numpy as np
import psutil
from confluent_kafka import Consumer, Producer, TopicPartition

from tests.support.rig import Rig
from tests.support.topics import create_topic
from tests.support.waiting import wait_for
from tuyere_daemon.store import jobs, outbox

PEER_MESSAGES = 2000


class Line:
    """Both ends of one system's topics."""

    def __init__(self, load, brokers, **options):
        prefix = f"b{uuid.uuid4().hex[:8]}"
        (folder := load.folder / prefix).mkdir()
        self.rig = Rig(load, folder, brokers, prefix, **{"advice": False} | options)
        create_topic(brokers, self.rig.topic("readings"), 6)
        create_topic(brokers, self.rig.topic("predictions"))
        self._producer = Producer({"bootstrap.servers": brokers, "linger.ms": 0, "queue.buffering.max.messages": 10**6})
        self._consumer = Consumer({"bootstrap.servers": brokers, "group.id": f"{prefix}-reader", "log_level": 0})
        self._consumer.assign([TopicPartition(self.rig.topic("predictions"), 0, 0)])

    def send(self, messages):
        for key, payload in messages:
            self._producer.produce(self.rig.topic("readings"), payload, key)
        self._producer.flush()

    def receive(self, count):
        while count:
            arrived = self._consumer.consume(min(count, 500), 120)
            assert arrived, f"{count} predictions never came"
            count -= len(arrived)

    def round_trip(self, messages):
        started = time.perf_counter()
        self.send(messages)
        self.receive(len(messages))
        return time.perf_counter() - started

    def messages(self):
        return [(self.rig.name, payload) for payload in self.rig.messages()]

    @contextmanager
    def tuyere(self):
        with self.rig.daemon() as daemon:
            yield daemon.ready().process

    @contextmanager
    def peer(self, kind):
        joblib.dump(self.rig.template.peer, self.rig.folder / "peer.joblib")
        process = subprocess.Popen(
            [sys.executable, "-m", "benchmarks.speed.peer", kind, self.rig.brokers, self.rig.prefix, self.rig.folder]
        )
        try:
            yield process
        finally:
            process.kill()
            process.wait()

    def start(self, system):
        return self.tuyere() if system == "tuyere" else self.peer(system)


def _rate(load, brokers, system, count):
    """The system is running and warm, and is paused while the backlog is written."""
    line = Line(load, brokers, days=count / 24 + 1)
    messages = line.messages()[: count + 1]
    with line.start(system) as process:
        line.round_trip(messages[:1])
        process.send_signal(signal.SIGSTOP)
        line.send(messages[1:])
        started = time.perf_counter()
        process.send_signal(signal.SIGCONT)
        line.receive(count)
        return count / (time.perf_counter() - started)


def backlog(load, brokers):
    peer = _rate(load, brokers, "quix", PEER_MESSAGES)
    for count in (2000, 20_000):
        ours, bare = (_rate(load, brokers, system, count) for system in ("tuyere", "faust"))
        note = f"{ours / peer:.0f}x; {ours / bare:.0%} of pass-through Faust ({bare:,.0f}/s)"
        yield f"Backlog of {count:,} hours", f"{ours:,.0f}/s", f"{peer:,.0f}/s", note


def _latencies(line, messages, count, counts=lambda: True):
    found = []
    for message in messages:
        time.sleep(0.3)  # long enough that the daemon treats each one as a live reading
        wanted = counts()
        took = line.round_trip([message])
        found += [took] * wanted
        if len(found) == count:
            break
    return f"p50 {np.median(found) * 1e3:.0f} ms, p99 {np.quantile(found, 0.99) * 1e3:.0f} ms"


def latency(load, brokers):
    idle = {}
    for system in ("tuyere", "quix"):
        line = Line(load, brokers, days=10)
        with line.start(system):
            line.round_trip(line.messages()[:1])
            idle[system] = _latencies(line, line.messages()[1:], 150)
    yield "Reading to prediction, idle", idle["tuyere"], idle["quix"], "150 readings"
    line = Line(load, brokers, days=40, retrain="P1D")
    with line.tuyere():
        line.round_trip(line.messages()[:1])
        busy = _latencies(line, line.messages()[1:], 150, lambda: bool(jobs.waiting(line.rig.store)))
    yield "The same, while training runs", busy, "", "150 readings"


def many_furnaces(load, brokers):
    for count in (50, 500):
        figures = {}
        for system in ("tuyere", "quix"):
            line = Line(load, brokers, furnaces=count, days=0.25)
            hours = list(
                zip(*([(name, each) for each in line.rig.messages(name=name)] for name in line.rig.names), strict=True)
            )
            with line.start(system) as process:
                line.round_trip(hours[0])
                took = np.median([line.round_trip(hour) for hour in hours[1:4]])
                figures[system] = took, f"{took:.2f} s, {psutil.Process(process.pid).memory_info().rss / 1e9:.2f} GB"
        ratio = figures["quix"][0] / figures["tuyere"][0]
        yield f"{count} furnaces on the same hour", figures["tuyere"][1], figures["quix"][1], f"{ratio:.1f}x"


def restart(load, brokers):
    line = Line(load, brokers, days=1)
    messages, took = line.messages(), {}
    daemon = line.rig.daemon().start()
    line.round_trip(messages[:1])
    for number, ending in enumerate(("stop", "kill"), 1):
        wait_for(lambda: not outbox.unsent_count(line.rig.store), "an empty outbox")
        getattr(daemon, ending)()
        daemon.start()
        took[ending] = line.round_trip(messages[number : number + 1])
    daemon.kill()
    yield "Restart to first prediction", f"{took['stop']:.1f} s", "", f"{took['kill']:.1f} s after `kill -9`"
