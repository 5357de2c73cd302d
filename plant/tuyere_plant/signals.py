"""The catalogue: what each known signal means, its unit inside Tuyere, and what a working instrument can show.

Limits let a small or stopped furnace through. They are general ironmaking knowledge, so a furnace file can
replace them for any tag with `plausible`.
"""

from collections.abc import Set
from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    CONTROL = "control"
    DETECTION = "detection"
    MATERIAL = "material"
    LAB = "lab"

    @property
    def is_process(self) -> bool:
        """Process tags stream from instruments and close hours; the others are analyses that arrive late."""
        return self in (Role.CONTROL, Role.DETECTION)


@dataclass(frozen=True)
class Signal:
    name: str
    label: str
    role: Role
    unit: str
    low: float
    high: float
    noise: float
    """The least hourly change that means anything: the floor under sigma."""


_C, _D, _M, _L = Role.CONTROL, Role.DETECTION, Role.MATERIAL, Role.LAB
_GAUGE_ZERO = -5.0  # kPa: a gauge on a stopped furnace drifts a little below zero

CATALOGUE = {
    signal.name: signal
    for signal in (
        Signal("blast_volume", "Blast volume", _C, "Nm3/min", 0, 10_000, 20),
        Signal("oxygen_flow", "Oxygen flow", _C, "Nm3/h", 0, 70_000, 200),
        Signal("coal_rate", "Coal rate", _C, "t/h", 0, 120, 0.7),
        Signal("blast_temperature", "Blast temperature", _C, "degC", 0, 1400, 5),
        Signal("blast_pressure", "Blast pressure", _C, "kPa", _GAUGE_ZERO, 600, 2),
        Signal("tuyere_velocity", "Tuyere velocity", _C, "m/s", 0, 350, 1.5),
        Signal("gur", "Gas utilisation rate", _D, "%", 10, 60, 0.25),
        Signal("top_gas_co", "Top gas CO", _D, "%", 14, 45, 0.12),
        Signal("top_gas_co2", "Top gas CO2", _D, "%", 3.5, 35, 0.12),
        Signal("top_gas_h2", "Top gas H2", _D, "%", 0, 20, 0.06),
        Signal("top_pressure", "Top pressure", _D, "kPa", _GAUGE_ZERO, 350, 2),
        Signal("top_temperature", "Top temperature", _D, "degC", 0, 1000, 4),
        Signal("cold_blast_pressure", "Cold blast pressure", _D, "kPa", _GAUGE_ZERO, 650, 2),
        Signal("pressure_drop", "Pressure drop", _D, "kPa", _GAUGE_ZERO, 350, 1.5),
        Signal("blast_humidity", "Blast humidity", _D, "g/Nm3", 0, 100, 0.5),
        Signal("oxygen_enrichment", "Oxygen enrichment", _D, "%", 0, 25, 0.06),
        Signal("flame_temperature", "Flame temperature", _D, "degC", 1700, 2600, 7),
        Signal("blast_kinetic_energy", "Blast kinetic energy", _D, "kJ/s", 0, 400, 1.5),
        Signal("bosh_gas_index", "Bosh gas index", _D, "m/min", 0, 130, 0.4),
        Signal("permeability_index", "Permeability index", _D, "Nm3/min/kPa", 0, 200, 0.2),
        Signal("resistance_coefficient", "Resistance coefficient", _D, "1", 0, 100, 0.02),
        Signal("centre_strength", "Centre gas flow strength (Z)", _D, "1", 0, 100, 0.05),
        Signal("edge_strength", "Edge gas flow strength (W)", _D, "1", 0, 20, 0.01),
        Signal("centre_edge_ratio", "Centre to edge ratio (Z/W)", _D, "1", 0, 500, 0.1),
        Signal("cross_temperature", "Cross probe temperature", _D, "degC", 0, 1200, 5),
        Signal("edge_temperature", "Mean edge temperature", _D, "degC", 0, 1000, 2),
        Signal("water_inlet_temperature", "Cooling water inlet", _D, "degC", 0, 100, 0.15),
        Signal("water_outlet_temperature", "Cooling water outlet", _D, "degC", 0, 100, 0.15),
        Signal("sinter_tfe", "Sinter total iron", _M, "%", 45, 65, 0.1),
        Signal("sinter_cao", "Sinter CaO", _M, "%", 4, 18, 0.1),
        Signal("sinter_sio2", "Sinter SiO2", _M, "%", 3, 10, 0.05),
        Signal("coke_m40", "Coke M40", _M, "%", 60, 98, 0.2),
        Signal("coke_cri", "Coke CRI", _M, "%", 12, 45, 0.2),
        Signal("coke_csr", "Coke CSR", _M, "%", 35, 80, 0.2),
        Signal("burden_phosphorus", "Burden phosphorus", _M, "%", 0.002, 0.5, 0.001),
        Signal("phosphorus", "Hot-metal phosphorus", _L, "%", 0.01, 0.5, 0.001),
        Signal("silicon", "Hot-metal silicon", _L, "%", 0.03, 3, 0.01),
        Signal("sulphur", "Hot-metal sulphur", _L, "%", 0.001, 0.3, 0.001),
        Signal("hot_metal_temperature", "Hot-metal temperature", _L, "degC", 1300, 1600, 2),
    )
}

GAS_SUM_LIMITS = (35.0, 55.0)
"""CO + CO2 in per cent. Outside, the analyser is purging, calibrating or drawing air."""


def gives_gur(signals: Set[str]) -> bool:
    return "gur" in signals or {"top_gas_co", "top_gas_co2"} <= signals
