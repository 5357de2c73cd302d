"""`[training]`: when models are refitted, and on what."""

from datetime import date, datetime, timedelta, tzinfo
from typing import Any

from msgspec import Struct, field

_SHORTEST_INTERVAL = timedelta(days=1)


class Period(Struct, frozen=True, forbid_unknown_fields=True):
    """From one moment up to, but not including, another. Each is a date or a date and time, quoted or not."""

    start: Any = field(name="from")
    until: Any
    reason: str = ""

    def __post_init__(self) -> None:
        start, until = (_moment(bound).replace(tzinfo=None) for bound in (self.start, self.until))
        if start >= until:
            raise ValueError("`until` must be later than `from`; it is the first moment that is not excluded")

    def bounds(self, zone: tzinfo) -> tuple[datetime, datetime]:
        """In the furnace's zone, unless written with an offset."""
        start, until = _moment(self.start), _moment(self.until)
        return start.replace(tzinfo=start.tzinfo or zone), until.replace(tzinfo=until.tzinfo or zone)


class TrainingSettings(Struct, frozen=True, forbid_unknown_fields=True):
    every: timedelta = timedelta(days=7)
    """Furnace time between retrainings; zero switches them off."""
    exclude: tuple[Period, ...] = ()
    """Periods that no model is fitted to. They are still predicted."""

    def __post_init__(self) -> None:
        if self.every and self.every < _SHORTEST_INTERVAL:
            raise ValueError('`every` must be at least a day, such as "P7D", or "P0D" for never')


def _moment(bound: object) -> datetime:
    try:
        return datetime.fromisoformat(bound.isoformat() if isinstance(bound, date) else str(bound))
    except ValueError:
        raise ValueError(f'"{bound}" is not a date; write it as 2025-03-12 or 2025-03-12T18:00:00') from None
