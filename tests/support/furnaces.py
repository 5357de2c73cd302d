"""A small furnace, and readings for it written by hand."""

from datetime import datetime

from tuyere_plant.clock import instant
from tuyere_plant.furnace_file import parse_furnace
from tuyere_plant.native import Reading, collect

SMALL = """
id = "bf1"
timezone = "Asia/Kolkata"

[tags]
BV = { signal = "blast_volume", unit = "Nm3/h" }
BP = { signal = "blast_pressure" }
CO = { signal = "top_gas_co" }
CO2 = { signal = "top_gas_co2" }
H2 = { signal = "top_gas_h2" }
P = { signal = "phosphorus", delay = "PT30M" }
"""
FURNACE = parse_furnace(SMALL)
MIDNIGHT = instant(datetime(2024, 5, 1, tzinfo=FURNACE.zone))


def at(hours, minutes=0):
    return MIDNIGHT + round((hours * 60 + minutes) * 60_000)


def usual(step=0):
    """All process tags of a running furnace. Each step gives other gas values, so that none looks held."""
    return {"BV": 300_000, "BP": 380, "CO": 23 + step % 7 / 100, "CO2": 21 - step % 5 / 100, "H2": 3}


def readings_of(rows, furnace=FURNACE):
    """From (time, {tag: value}) in arrival order. None is a null."""

    def columns(values):
        return {furnace.columns[tag]: float("nan") if value is None else value for tag, value in values.items()}

    return collect(furnace, [Reading(furnace.id, time, columns(values)) for time, values in rows])


def hourly(first, last):
    return [(at(hour), usual(hour)) for hour in range(first, last + 1)]
