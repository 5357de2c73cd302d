"""A small furnace with known dynamics, and a sensor trained on it, for the tests of the forecast."""

from dataclasses import replace
from functools import cache

import msgspec
import numpy as np

from tests.support.furnaces import MIDNIGHT
from tuyere_models.sensor import Sensor
from tuyere_models.training import train
from tuyere_plant.clock import HOUR, MINUTE
from tuyere_plant.furnace_file import parse_furnace
from tuyere_plant.readings import Readings

TOML = """
id = "bf2"
timezone = "Asia/Kolkata"

[tags]
BV = { signal = "blast_volume" }
COAL = { signal = "coal_rate" }
CO = { signal = "top_gas_co" }
CO2 = { signal = "top_gas_co2" }
SHELL = { role = "detection" }
P = { signal = "phosphorus", delay = "PT30M" }
SI = { signal = "silicon", delay = "PT30M", forecast = true }
ORE = { signal = "burden_phosphorus", delay = "PT1H" }
"""
FURNACE = parse_furnace(TOML)
TRAINED_HOURS = 720


def wander(rng, hours, keep):
    values = np.zeros(hours)
    for hour, shock in enumerate(rng.normal(size=hours)):
        values[hour] = keep * values[hour - 1] + shock
    return values * np.sqrt(1 - keep**2)


def history(hours=1200, seed=0, added_gur=0.0):
    """More coal lowers GUR an hour later. Phosphorus follows the ore eight hours later. Assays come twice an hour."""
    rng = np.random.default_rng(seed)
    coal, ore = wander(rng, hours, 0.6), wander(rng, hours, 0.9)
    gur = 46 + 0.5 * wander(rng, hours, 0.9) - 0.4 * np.roll(coal, 1) + added_gur
    total = 44 + rng.normal(0, 0.1, hours)
    shell = 70 + wander(rng, hours, 0.9)
    process = [5000 + 30 * wander(rng, hours, 0.8), 40 + coal, total * (1 - gur / 100), total * gur / 100, shell]
    ends = MIDNIGHT + HOUR * np.arange(hours)
    parts = [_rows(ends - 50 * MINUTE, HOUR, 7, [0.08 + 0.004 * ore])]
    for before in (40, 10):
        assays = [0.13 + 0.006 * np.roll(ore, 8) + rng.normal(0, 0.002, hours), rng.normal(0.5, 0.05, hours)]
        parts.append(_rows(ends - before * MINUTE, 30 * MINUTE, 5, assays))
    readings = Readings.join([*parts, _rows(ends, 0, 0, process)])
    return readings[np.argsort(readings.arrival, kind="stable")]


def _rows(times, delay, first, columns):
    rows = Readings.blank(times, len(FURNACE.tags))
    rows.values[:, first : first + len(columns)] = np.column_stack(columns)
    rows.present[:, first : first + len(columns)] = True
    return replace(rows, arrival=times + delay)


def until(readings, hour):
    """What had arrived when `hour` closed, and the rest."""
    return readings.split(MIDNIGHT + hour * HOUR + 1)


def altered(readings, tags, first, last, value):
    """With `tags` reading `value` from hour `first` to hour `last`."""
    during = (readings.time > MIDNIGHT + (first - 1) * HOUR) & (readings.time <= MIDNIGHT + last * HOUR)
    chosen = during[:, None] & np.isin([tag.name for tag in FURNACE.tags], tags) & readings.present
    return replace(readings, values=np.where(chosen, value, readings.values))


@cache
def _trained():
    sensor = train(FURNACE, until(history(), TRAINED_HOURS)[0], advisor=False)
    return sensor.model, sensor.snapshot()


def trained():
    """A fresh copy of the sensor that has seen `history()` up to `TRAINED_HOURS`."""
    return Sensor(FURNACE, *_trained())


def carry_on(readings=None, last=1199):
    """The trained sensor's predictions for the rest of a history, by hour."""
    rest = until(until(history() if readings is None else readings, last)[0], TRAINED_HOURS)[1]
    return dict(enumerate(trained().feed(rest).predictions, start=TRAINED_HOURS + 1))


def estimates(prediction):
    labs = [prediction.phosphorus] if prediction.phosphorus else []
    return [prediction.gur.one, prediction.gur.two, prediction.gur.three, *labs, *prediction.lab.values()]


def leaves(messages):
    """Every number and word in them, for `pytest.approx`."""
    value = msgspec.to_builtins(messages) if isinstance(messages, msgspec.Struct) else messages
    if isinstance(value, dict | list | tuple):
        return [leaf for part in (value.values() if isinstance(value, dict) else value) for leaf in leaves(part)]
    return [value]
