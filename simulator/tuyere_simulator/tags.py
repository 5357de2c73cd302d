"""The simulated plant's instruments and analyses, and its furnace file. Each tag is named for its signal."""

from typing import NamedTuple

from tuyere_simulator.scenario import ASSAY_NOISE
from tuyere_simulator.settings import HIGHEST, LOWEST, Settings


class Instrument(NamedTuple):
    noise: float
    """The standard deviation of one ten-minute sample, or of one analysis."""
    decimals: int


PROCESS = {
    "blast_volume": Instrument(40, 0),
    "oxygen_flow": Instrument(120, 0),
    "coal_rate": Instrument(0.7, 2),
    "blast_temperature": Instrument(2.5, 1),
    "blast_pressure": Instrument(1.5, 1),
    "tuyere_velocity": Instrument(2, 1),
    "top_gas_co": Instrument(0.09, 2),
    "top_gas_co2": Instrument(0.07, 2),
    "top_gas_h2": Instrument(0.05, 2),
    "top_pressure": Instrument(0.7, 1),
    "top_temperature": Instrument(5, 1),
    "pressure_drop": Instrument(1.5, 1),
    "blast_humidity": Instrument(0.25, 2),
    "flame_temperature": Instrument(8, 0),
    "blast_kinetic_energy": Instrument(2, 1),
    "bosh_gas_index": Instrument(0.5, 2),
    "permeability_index": Instrument(0.3, 2),
    "resistance_coefficient": Instrument(0.03, 3),
    "centre_strength": Instrument(0.25, 2),
    "edge_strength": Instrument(0.015, 3),
    "centre_edge_ratio": Instrument(0.5, 2),
    "cross_temperature": Instrument(15, 0),
    "edge_temperature": Instrument(3, 1),
    "water_inlet_temperature": Instrument(0.08, 2),
    "water_outlet_temperature": Instrument(0.1, 2),
}
GASES = ("top_gas_co", "top_gas_co2", "top_gas_h2")
SINTER = {
    "sinter_tfe": Instrument(0.15, 2),
    "sinter_cao": Instrument(0.12, 2),
    "sinter_sio2": Instrument(0.06, 2),
    "burden_phosphorus": Instrument(0.002, 4),
}
COKE = {"coke_m40": Instrument(0.4, 1), "coke_cri": Instrument(0.4, 1), "coke_csr": Instrument(0.5, 1)}
HOT_METAL = {
    "phosphorus": Instrument(ASSAY_NOISE, 3),
    "silicon": Instrument(0.04, 3),
    "hot_metal_temperature": Instrument(8, 0),
}
REPORT_MINUTES = dict.fromkeys(SINTER, 120) | dict.fromkeys(COKE, 360) | dict.fromkeys(HOT_METAL, 30)
NAMES = (*PROCESS, *REPORT_MINUTES)
HEADING = "# A simulated furnace, with each tag in its signal's standard unit."


def furnace_file(furnace_id: str, zone: str) -> str:
    limits = zip(Settings._fields, LOWEST, HIGHEST, strict=True)
    extras = {name: f", limits = [{low:g}, {high:g}]" for name, low, high in limits}
    extras |= {name: f', delay = "PT{minutes}M"' for name, minutes in REPORT_MINUTES.items()}
    lines = [
        HEADING,
        f'id = "{furnace_id}"',
        f'timezone = "{zone}"',
        "",
        "[tags]",
        *(f'{name} = {{ signal = "{name}"{extras.get(name, "")} }}' for name in NAMES),
    ]
    return "\n".join(lines) + "\n"
