"""Trained furnaces in a store, their further readings, and the predictions that an undisturbed run must give."""

import json
from dataclasses import replace

import msgspec
import pytest
from sqlalchemy import select

from tests.support.daemon import Daemon
from tests.support.topics import await_messages, produce
from tuyere_daemon.history_store import train_and_store
from tuyere_daemon.sensors import load_sensor
from tuyere_daemon.store import open_store, schema
from tuyere_models.advice.nightly import nights
from tuyere_plant.clock import DAY
from tuyere_plant.furnace_file import load_furnace
from tuyere_plant.history import load_history
from tuyere_plant.native import encode_readings
from tuyere_simulator.export import write_stretch
from tuyere_simulator.furnace import SimulatedFurnace
from tuyere_simulator.scenario import SCENARIOS


class Template:
    """A simulated furnace, trained once on its first days and then copied under any id."""

    def __init__(self, folder, training_days=20, live_days=16, seed=3, scenario=SCENARIOS["typical"]):
        simulated = SimulatedFurnace(training_days + live_days, seed, scenario)
        write_stretch(folder, simulated, simulated.run(24 * (training_days + live_days)))
        self.text = (folder / "furnace.toml").read_text()
        self.furnace = load_furnace(folder / "furnace.toml")
        self.history = sorted(folder.glob("*.csv"))
        readings = load_history(self.furnace, self.history)
        self.start = int(readings.arrival[0]) // DAY * DAY + training_days * DAY
        self.live = readings.split(self.start)[1]
        self.store = open_store(f"sqlite:///{folder / 'template.db'}")
        self.model = train_and_store(self.store, self.furnace, readings, self.start, lambda *_: None)

    def copy_into(self, store, names, *, pinned):
        with self.store.engine.connect() as reader, store.engine.begin() as writer:
            for table in schema.metadata.sorted_tables:
                rows = [dict(row) for row in reader.execute(select(table)).mappings()]
                for name in names if rows else ():
                    own = {"id": name, "pinned": pinned} if table is schema.furnaces else {"furnace": name}
                    writer.execute(table.insert(), [row | own for row in rows])


class Rig:
    def __init__(
        self,
        template,
        folder,
        brokers,
        prefix,
        store_url=None,
        *,
        furnaces=1,
        days=2,
        retrain="PT0S",
        grace="PT10M",
        pinned=True,
        advice=True,
    ):
        self.template, self.folder, self.brokers, self.prefix = template, folder, brokers, prefix
        self.store_url = store_url or f"sqlite:///{folder / 'tuyere.db'}"
        self.store = open_store(self.store_url)
        self.names = [f"bf{number}" for number in range(furnaces)]
        self.files = [folder / f"{name}.toml" for name in self.names]
        for name, file in zip(self.names, self.files, strict=True):
            text = template.text.replace(f'id = "{template.furnace.id}"', f'id = "{name}"\ngrace = "{grace}"', 1)
            file.write_text(
                f'{text}\n[training]\nevery = "{retrain}"\n' + ("" if advice else "[advice]\nenabled = false\n")
            )
        self.furnaces = {name: load_furnace(file) for name, file in zip(self.names, self.files, strict=True)}
        template.copy_into(self.store, self.names, pinned=pinned)
        live = template.live.split(template.start + int(days * DAY) + 1)[0]
        # Each furnace's values differ a little, so that a mix-up would show.
        self.readings = {name: replace(live, values=live.values * (1 + 1e-4 * n)) for n, name in enumerate(self.names)}
        self.name = self.names[0]

    def topic(self, kind):
        return f"{self.prefix}.{kind}"

    def daemon(self, *options, env=None):
        where = ["--brokers", self.brokers, "--topic-prefix", self.prefix, "--store", self.store_url]
        return Daemon(self.folder, *self.files, *where, *options, env=env)

    def messages(self, start=0.0, stop=1.0, name=None):
        """A share of a furnace's readings, as messages."""
        readings = self.readings[name or self.name]
        part = readings[int(start * len(readings)) : int(stop * len(readings))]
        return list(encode_readings(self.furnaces[name or self.name], part))

    def send(self, start=0.0, stop=1.0, **options):
        for name in self.names:
            produce(self.brokers, self.topic("readings"), self.messages(start, stop, name), key=name, **options)

    def undisturbed(self, stop=1.0):
        """The predictions by id, and the number of nights."""
        predictions, night_count = {}, 0
        for name, readings in self.readings.items():
            sensor = load_sensor(self.template.store, self.template.furnace).sensor
            sensor.furnace = self.furnaces[name]
            output = sensor.feed(readings[: int(stop * len(readings))])
            predictions |= {each.id: json.loads(msgspec.json.encode(each)) for each in output.predictions}
            night_count += len(nights(self.furnaces[name], output.hours))
        return predictions, night_count

    def assert_undisturbed(self, stop=1.0, timeout=180):
        """Every hour and every night has come out once, with the same numbers and in order."""
        expected, night_count = self.undisturbed(stop)
        published = await_messages(self.brokers, self.topic("predictions"), len(expected), timeout)
        assert_same({message["id"]: message for message in published}, expected)
        for name in self.names:
            times = [message["id"] for message in published if message["furnace"] == name]
            assert times == sorted(times)
        if stop == 1:
            advice = await_messages(self.brokers, self.topic("recommendations"), night_count, timeout)
            assert len({(message["furnace"], message["time"][:10]) for message in advice}) == len(advice) == night_count
        return published


def assert_same(found, expected):
    """Equal, with numbers within 1e-6."""
    found, expected = dict(_leaves(found)), dict(_leaves(expected))
    pairs = ((path, found.get(path, "absent"), expected.get(path, "absent")) for path in found | expected)
    differences = [
        (path, one, other) for path, one, other in pairs if one != other and one != pytest.approx(other, abs=1e-6)
    ]
    assert not differences, differences[:5]


def _leaves(tree, path=()):
    if isinstance(tree, dict | list):
        for key, branch in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from _leaves(branch, (*path, key))
    else:
        yield path, tree
