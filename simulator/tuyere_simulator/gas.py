"""The gas side: carbon, oxygen, hydrogen and heat balances from the tuyeres to the top, and the pressure drop.

Flows are in kmol a minute. The constants describe a furnace that makes about 7,600 t of iron a day.
"""

from dataclasses import dataclass

import numpy as np

from tuyere_plant.arrays import Floats
from tuyere_simulator.conditions import Conditions
from tuyere_simulator.settings import USUAL

MOLAR_VOLUME = 22.414  # Nm3/kmol
ATMOSPHERE = 101.325  # kPa
COAL_CARBON, COAL_HYDROGEN = 0.78, 0.04
TUYERE_CARBON = 290 / 12  # kmol burnt for each tonne of iron
ORE_OXYGEN, WUSTITE_OXYGEN = 24.6, 17.8  # kmol a tonne
HYDROGEN_USED = 0.45
DIRECT_REDUCTION = 0.45
POINTS_PER_DIRECT_REDUCTION = 80
USUAL_BOSH_GAS, USUAL_SQUARED_DROP = 7480, 151_500  # Nm3/min, kPa^2
TUYERE_AREA, HEARTH_AREA, TUYERES = 0.37, 98.5, 32  # m2, m2


@dataclass(frozen=True)
class Blast:
    """What really enters the tuyeres, in the units of `Settings`."""

    volume: Floats
    oxygen: Floats
    coal: Floats
    temperature: Floats


@dataclass(frozen=True)
class Raceway:
    """The gas that leaves the flame."""

    co: Floats
    h2: Floats
    n2: Floats
    flame_temperature: Floats

    @property
    def volume(self) -> Floats:
        return (self.co + self.h2 + self.n2) * MOLAR_VOLUME

    @property
    def iron(self) -> Floats:
        """Tonnes a minute."""
        return self.co / TUYERE_CARBON


def blown(settings: Floats, now: Conditions) -> Blast:
    """`settings` has a row a sample. When the blast is cut, oxygen and coal are cut harder."""
    volume, oxygen, coal, temperature = settings.T
    injection = np.clip((now.load - 0.5) / 0.5, 0, 1)
    hot = temperature + now.stove_degrees - 250 * (1 - now.load) ** 2
    return Blast(volume * now.load * now.stove_flow, oxygen * injection, coal * injection, hot)


def burn(blast: Blast, humidity: Floats) -> Raceway:
    o2 = (0.21 * blast.volume + blast.oxygen / 60) / MOLAR_VOLUME
    steam = humidity * blast.volume / 18_000
    coal_kg = blast.coal * 1000 / 60
    co, h2, n2 = 2 * o2 + steam, steam + coal_kg * COAL_HYDROGEN / 2, 0.79 * blast.volume / MOLAR_VOLUME
    megajoules = (
        2 * o2 * 117  # carbon burning to CO
        + (blast.volume + blast.oxygen / 60) * 1.43e-3 * blast.temperature
        + (12 * co - COAL_CARBON * coal_kg) * 2.5  # coke arrives hot; coal does not
        - 124 * steam
        - 1.3 * coal_kg  # cracking its volatiles
    )
    return Raceway(co, h2, n2, megajoules / ((co + h2 + n2) * MOLAR_VOLUME * 1.47e-3))


def shaft_burden(blast: Blast) -> Floats:
    """The points of GUR that the settings cost once the shaft has settled: faster gas and more char do less work."""
    return 0.0012 * (blast.volume - USUAL.blast_volume) + 0.07 * (blast.coal - USUAL.coal_rate)


def top_gas(raceway: Raceway, contact: Floats) -> dict[str, Floats]:
    """Dry per cent. Ore oxygen that neither coke nor hydrogen takes turns CO into CO2."""
    direct = (DIRECT_REDUCTION - contact / POINTS_PER_DIRECT_REDUCTION) * WUSTITE_OXYGEN * raceway.iron
    hydrogen = raceway.h2 + 0.55 * raceway.iron  # the coke brings some
    water = hydrogen * (HYDROGEN_USED + 0.012 * contact)
    carbon = raceway.co + direct + 0.5 * raceway.iron  # reducing silicon and manganese makes some
    co2 = ORE_OXYGEN * raceway.iron - direct - water
    dry = (carbon + hydrogen - water + raceway.n2) / 100
    return {"top_gas_co": (carbon - co2) / dry, "top_gas_co2": co2 / dry, "top_gas_h2": (hydrogen - water) / dry}


def pressures(blast: Blast, raceway: Raceway, now: Conditions) -> dict[str, Floats]:
    top = now.top_pressure * now.load**1.5
    resistance = now.resistance * (1 - 0.015 * now.channelling)
    squared_drop = USUAL_SQUARED_DROP * resistance * (raceway.volume / USUAL_BOSH_GAS) ** 1.8
    absolute = np.sqrt((top + ATMOSPHERE) ** 2 + squared_drop)
    drop = absolute - ATMOSPHERE - top
    flow = (blast.volume + blast.oxygen / 60) / 60
    velocity = flow / TUYERE_AREA * (blast.temperature + 273.15) / 273.15 * ATMOSPHERE / absolute
    return {
        "top_pressure": top,
        "blast_pressure": top + drop,
        "pressure_drop": drop,
        "tuyere_velocity": velocity,
        "blast_kinetic_energy": 0.5 * 1.293 * flow / TUYERES * velocity**2 / 1000,
        "permeability_index": blast.volume / drop,
        "resistance_coefficient": 100 * squared_drop / raceway.volume**1.7 / 1.27,
    }


def temperatures(raceway: Raceway, now: Conditions, contact: Floats) -> dict[str, Floats]:
    """Gas that does less work leaves hotter; where it rises shows in the cross probe and the cooling water."""
    running = 0.4 + 0.6 * now.load
    top = running * (185 - 5 * contact + 7 * now.heat + now.top_degrees).clip(60)
    cross = running * (560 + 45 * now.centre_flow + 25 * now.channelling + 2 * now.top_degrees)
    edge = running * (105 - 9 * now.centre_flow - 2 * contact + 0.4 * now.top_degrees).clip(35)
    centre_strength, edge_strength = 3 * cross / top, edge / top
    return {
        "flame_temperature": raceway.flame_temperature,
        "top_temperature": top,
        "cross_temperature": cross,
        "edge_temperature": edge,
        "centre_strength": centre_strength,
        "edge_strength": edge_strength,
        "centre_edge_ratio": centre_strength / edge_strength,
        "water_inlet_temperature": now.water_degrees,
        "water_outlet_temperature": now.water_degrees + 0.05 * edge,
    }


def process_values(blast: Blast, now: Conditions, settled_burden: Floats) -> dict[str, Floats]:
    """Every true process value, and GUR. Ratios are NaN while the furnace is stopped."""
    contact = now.contact - now.channelling - settled_burden + 0.02 * (now.top_pressure - 230)
    with np.errstate(invalid="ignore"):
        raceway = burn(blast, now.humidity)
        gas = top_gas(raceway, contact)
        return {
            "blast_volume": blast.volume,
            "oxygen_flow": blast.oxygen,
            "coal_rate": blast.coal,
            "blast_temperature": blast.temperature,
            "blast_humidity": now.humidity,
            "bosh_gas_index": raceway.volume / HEARTH_AREA,
            "gur": 100 * gas["top_gas_co2"] / (gas["top_gas_co"] + gas["top_gas_co2"]),
            **gas,
            **pressures(blast, raceway, now),
            **temperatures(raceway, now, contact),
        }
