"""The four free controls, and the range in which this plant keeps them."""

from typing import NamedTuple


class Settings(NamedTuple):
    """Set-points in the catalogue's units. The names are both the signals and the simulated furnace's tags."""

    blast_volume: float
    oxygen_flow: float
    coal_rate: float
    blast_temperature: float


USUAL = Settings(5300.0, 16_000.0, 47.0, 1180.0)
LOWEST = Settings(5000.0, 11_000.0, 39.0, 1120.0)
HIGHEST = Settings(5600.0, 21_000.0, 55.0, 1240.0)
