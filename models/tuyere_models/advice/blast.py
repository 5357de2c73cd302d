"""What the blast settings fix by physics. Formulas differ between plants, so only their changes are used."""

import numpy as np

from tuyere_plant.arrays import Floats
from tuyere_plant.furnace import Furnace

_ATMOSPHERE_KPA = 101.325
_ZERO_C = 273.15
_OXYGEN_IN_AIR = 0.21
_TOP_SHARE = 0.55  # of the blast pressure, where nothing measures the top pressure
_TYPICAL = {
    "blast_volume": 5500.0,
    "oxygen_flow": 0.0,
    "coal_rate": 0.0,
    "blast_temperature": 1150.0,
    "blast_humidity": 12.0,
    "blast_pressure": 390.0,
    "tuyere_velocity": 250.0,
}


class Blast:
    """Rows of process values, in standard units. A signal that is not measured is taken as typical and steady."""

    def __init__(self, furnace: Furnace, values: Floats) -> None:
        self._columns, self._values = furnace.signal_columns, values
        self.air_nm3_per_h: Floats = 60 * np.maximum(self.read("blast_volume"), 1.0)
        self.oxygen_nm3_per_h: Floats = self.read("oxygen_flow")

    def read(self, signal: str, otherwise: Floats | None = None) -> Floats:
        stand_in = np.full(self._values.shape[:-1], _TYPICAL[signal]) if otherwise is None else otherwise
        if signal not in self._columns:
            return stand_in
        measured = self._values[..., self._columns[signal]]
        return np.where(np.isnan(measured), stand_in, measured)

    @property
    def enrichment(self) -> Floats:
        return 100 * (1 - _OXYGEN_IN_AIR) * self.oxygen_nm3_per_h / (self.air_nm3_per_h + self.oxygen_nm3_per_h)

    @property
    def oxygen_per_point(self) -> Floats:
        """Nm3/h of oxygen that add one point of enrichment."""
        return (self.air_nm3_per_h + self.oxygen_nm3_per_h) ** 2 / (100 * (1 - _OXYGEN_IN_AIR) * self.air_nm3_per_h)

    @property
    def production(self) -> Floats:
        """All the oxygen blown, in Nm3/h: at a steady fuel rate the iron made is proportional to it."""
        return _OXYGEN_IN_AIR * self.air_nm3_per_h + self.oxygen_nm3_per_h

    @property
    def flame_temperature(self) -> Floats:
        injected = 4972 * self.oxygen_nm3_per_h - 3150 * 1000 * self.read("coal_rate")
        heat = 1559 + 0.839 * self.read("blast_temperature") - 6.033 * self.read("blast_humidity")
        return heat + injected / (self.air_nm3_per_h + self.oxygen_nm3_per_h)

    @property
    def bosh_gas(self) -> Floats:
        """Nm3/min."""
        air, oxygen = self.air_nm3_per_h / 60, self.oxygen_nm3_per_h / 60
        steam = 44.8 * self.read("blast_humidity") * (air + oxygen) / 18000
        return 1.21 * air + 2 * oxygen + steam + 22.4 * 0.04 * 1000 * self.read("coal_rate") / 120


def physical_changes(furnace: Furnace, now: Floats, moved: Floats) -> dict[str, Floats]:
    """By signal, the change from `now` (columns,) that each row of `moved` brings at today's burden resistance."""
    before, after = Blast(furnace, now), Blast(furnace, moved)
    pressure = before.read("blast_pressure")
    top = before.read("top_pressure", pressure - before.read("pressure_drop", (1 - _TOP_SHARE) * pressure))
    new_top = after.read("top_pressure", top)
    squares = np.maximum((pressure + _ATMOSPHERE_KPA) ** 2 - (top + _ATMOSPHERE_KPA) ** 2, 0)
    absolute = np.sqrt((new_top + _ATMOSPHERE_KPA) ** 2 + squares * (after.bosh_gas / before.bosh_gas) ** 1.7)
    absolute_before = np.sqrt((top + _ATMOSPHERE_KPA) ** 2 + squares)
    heating = (after.read("blast_temperature") + _ZERO_C) / (before.read("blast_temperature") + _ZERO_C)
    speeding = after.air_nm3_per_h / before.air_nm3_per_h * heating * absolute_before / absolute
    rise = absolute - absolute_before
    return {
        "blast_pressure": rise,
        "blast_humidity": np.zeros_like(rise),  # the weather and the steam set it, whatever it went with in the past
        "cold_blast_pressure": rise,
        "pressure_drop": rise - (new_top - top),
        "tuyere_velocity": before.read("tuyere_velocity") * (speeding - 1),
        "flame_temperature": after.flame_temperature - before.flame_temperature,
        "oxygen_enrichment": after.enrichment - before.enrichment,
    }


def guarded(furnace: Furnace, values: Floats) -> dict[str, Floats]:
    """The quantities that advice keeps in their usual range, by the plant's own figure where it has one."""
    blast = Blast(furnace, values)
    unknown = np.full(values.shape[:-1], np.nan)
    by_formula = "flame_temperature" not in furnace.signal_columns
    drop = blast.read("blast_pressure", unknown) - blast.read("top_pressure", unknown)
    return {
        "flame_temperature": blast.flame_temperature if by_formula else blast.read("flame_temperature", unknown),
        "pressure_drop": blast.read("pressure_drop", drop),
        "production": blast.production,
    }
