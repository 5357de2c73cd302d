"""`[advice]`: when set-points are recommended, and within what bounds.

The bounds are general ironmaking knowledge that no plant has confirmed. A tag's own `max_move` replaces its default.
"""

import math
from datetime import time, timedelta
from typing import Literal

from msgspec import Struct


class AdviceSettings(Struct, frozen=True, forbid_unknown_fields=True):
    enabled: bool = True
    """False leaves only the forecasts: nothing is fitted for advice, and no night is searched."""
    at: time = time(2)
    """Local time. Advice comes with the first hour that ends at or after it."""
    aim: Literal["phosphorus", "gur", "both"] = "phosphorus"
    """`both` makes GUR a third objective beside phosphorus. A furnace without phosphorus always aims at GUR."""
    valid_for: timedelta = timedelta(hours=12)
    stale_assay: timedelta = timedelta(hours=12)
    """Advice holds if the newest phosphorus sample is older."""
    blast_move_percent: float = 2.0
    enrichment_move_points: float = 0.5
    coal_move_t_per_h: float = 2.0
    blast_temperature_move_c: float = 20.0
    flame_temperature_move_c: float = 30.0
    pressure_drop_move_kpa: float = 5.0
    production_loss_percent: float = 1.0
    """Against the present rate, and against the usual one."""
    upset_gur_points: float = 2.0
    """A fall of GUR below its recent median that counts as an upset."""
    upset_blast_percent: float = 5.0
    least_phosphorus_gain: float = 0.0002
    """In mass per cent. A smaller gain is not worth a move."""
    least_gur_gain: float = 0.05
    no_reversal_nights: int = 3
    """For this many nights after advising a control one way, advice does not move it the other way."""

    def __post_init__(self) -> None:
        if self.at.tzinfo is not None:
            raise ValueError('at is a local time with no offset, such as "02:00:00"')
        for key in self.__struct_fields__:
            value = getattr(self, key)
            if isinstance(value, int | float) and not 0 <= value < math.inf:
                raise ValueError(f"{key} must be zero or more")
            if isinstance(value, timedelta) and not timedelta() < value <= timedelta(days=7):
                raise ValueError(f'{key} must be over zero and at most a week, such as "PT12H"')
