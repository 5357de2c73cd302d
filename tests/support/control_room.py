"""A store of simulated furnaces in every condition, served as the daemon serves it but with no Kafka."""

import asyncio
import copy
import json
import threading
import urllib.error
import urllib.request
from contextlib import contextmanager
from dataclasses import replace

import msgspec
import numpy as np

from tests.support.programs import program
from tuyere_daemon.context import Context
from tuyere_daemon.health import Health
from tuyere_daemon.jobs.work import advice_for
from tuyere_daemon.kafka.cluster import Cluster
from tuyere_daemon.sensors import Sensors, advance, load_sensor
from tuyere_daemon.store import registry, states
from tuyere_daemon.store.commit import commit
from tuyere_daemon.store.database import wall_time
from tuyere_daemon.store.payloads import unpack_block
from tuyere_daemon.store.records import Message
from tuyere_daemon.web import serve_http
from tuyere_daemon.writer import Writer
from tuyere_models.training import train
from tuyere_plant.clock import DAY, HOUR
from tuyere_plant.furnace_file import parse_furnace
from tuyere_simulator.furnace import SimulatedFurnace
from tuyere_simulator.scenario import Scenario

MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'
FORMULA = "=1+1"
_BROWSER_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


def _shifted(readings, by):
    return replace(readings, time=readings.time + by, arrival=readings.arrival + by)


class ControlRoom:
    def __init__(self, store, days=30, live_days=9, seed=3):
        """The same campaign at any time of day: it ends at the present hour, in a zone where that is 08:00."""
        self.store, self.furnaces = store, {}
        self.hour = wall_time() // HOUR * HOUR
        zone = f"Etc/GMT{(self.hour // HOUR + 4) % 24 - 12:+d}"
        self.simulated = SimulatedFurnace(days, seed, Scenario(effect=5, upsets=False), zone=zone)
        history = _shifted(self.simulated.run(24 * days).readings, self.hour - self.simulated.now)
        earlier, self.live = history.split(self.hour - live_days * DAY)
        self.model = train(self.simulated.furnace, earlier).model

    def like(self, store):
        """The same simulation and model, with no furnaces yet, on another store."""
        other = copy.copy(self)
        other.store, other.furnaces = store, {}
        return other

    def add(self, name, *, days=9, hours_ago=0, heard_hours_ago=0, trained=True, last_hours=None, file=str):
        """`last_hours` gives the tags' values in the last three hours, and `file` rewrites the furnace file."""
        furnace = replace(parse_furnace(file(self.simulated.furnace_file)), id=name)
        self.furnaces[name] = furnace
        states.register(self.store, [name])
        if trained:
            with self.store.engine.begin() as connection:
                registry.add_model(connection, self.store, name, self.model, "")
                registry.make_live(connection, registry.lock_furnace(connection, name), self.model.id, "")
        if days:
            live = self.live.split(self.hour - days * DAY)[1]
            columns = [self.simulated.furnace.columns.get(tag.name, 0) for tag in furnace.tags]
            values = live.values.copy()
            for tag, value in (last_hours or {}).items():
                values[live.time > self.hour - 3 * HOUR, self.simulated.furnace.columns[tag]] = value
            readings = replace(live, values=values[:, columns], present=live.present[:, columns])
            readings = _shifted(readings, -hours_ago * HOUR)
            self.feed(name, readings[readings.present.any(axis=1)], heard_hours_ago)

    def feed(self, name, readings, heard_hours_ago=0):
        furnace = self.furnaces[name]
        update = advance(load_sensor(self.store, furnace), readings, heard_at=wall_time() - heard_hours_ago * HOUR)
        nights = []
        for job in [job for job in update.jobs if job.kind == "advice"][-1:]:
            advice = advice_for(self.store, furnace, job.model_id, unpack_block(furnace, job.hour))
            nights.append(Message("recommendations", name, job.time, msgspec.json.encode(advice)))
        commit(self.store, [replace(update, jobs=[])], others=nights)

    def add_every_condition(self):
        def without_lab(text):
            return "\n".join(line for line in text.splitlines() if "delay" not in line)

        def odd_labels(text):
            labelled = text.replace('signal = "coal_rate"', f"label = '{MARKUP}', signal = \"coal_rate\"")
            return labelled + f'"{FORMULA}" = {{ role = "detection" }}\n'

        blast = ("blast_volume", "blast_pressure", "oxygen_flow", "coal_rate", "tuyere_velocity", "top_pressure")
        self.add("running")
        self.add("degraded", last_hours=dict.fromkeys(("coal_rate", "oxygen_flow", "top_temperature"), np.nan))
        self.add("stopped", last_hours=dict.fromkeys(blast, 0.0))
        self.add("silent", hours_ago=5, heard_hours_ago=5)
        self.add("replay", hours_ago=24 * 1100)
        self.add("untrained", days=2, trained=False)
        self.add("no-lab", days=2, trained=False, file=without_lab)
        self.add("odd-labels", days=2, trained=False, file=odd_labels)
        self.add("unheard", days=0)
        return self

    def context(self, partitions=(0,)):
        sensors, health = Sensors(self.store, self.furnaces), Health()
        return Context(self.furnaces, Cluster("unused"), self.store, sensors, health, Writer(health), set(partitions))


@contextmanager
def serving(context, listen="127.0.0.1:0"):
    loop, server = asyncio.new_event_loop(), serve_http(context, listen)
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield asyncio.run_coroutine_threadsafe(server.__aenter__(), loop).result()
    finally:
        asyncio.run_coroutine_threadsafe(server.__aexit__(None, None, None), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


def fetch(url, **headers):
    """The status and text of a page."""
    try:
        with urllib.request.urlopen(urllib.request.Request(url, headers=headers), timeout=60) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


def fetch_json(url):
    status, text = fetch(url)
    assert status == 200, text
    return json.loads(text)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    path = program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_BROWSER_FLAGS)
        yield browser
        browser.close()
