"""`[history]`: how this plant's history files are laid out."""

from datetime import timedelta
from typing import Literal

from msgspec import Struct


class HistorySettings(Struct, frozen=True, forbid_unknown_fields=True):
    sheets: tuple[str, ...] = ()
    """Those to read, of a workbook with several. By default, all that have a tag."""
    time_columns: tuple[str, ...] = ()
    """Each table is stamped by the first of these that it has."""
    report_columns: tuple[str, ...] = ()
    """Likewise, for the time at which a lab or material result became known."""
    time_format: str | None = None
    timezone: str | None = None
    """The zone of stamps without an offset, if the historian does not keep the furnace's."""
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    tag_column: str | None = None
    value_column: str | None = None
    quality_column: str | None = None
    good_quality: tuple[str | int, ...] = ()
    stamp: Literal["start", "end"] = "end"
    sampling: Literal["periodic", "on_change"] = "periodic"
    period: timedelta | None = None
    """The length of a mean stamped at its start, or of the means made from values stored on change."""
    longest_hold: timedelta = timedelta(hours=8)

    def __post_init__(self) -> None:
        if (self.tag_column is None) != (self.value_column is None):
            raise ValueError("the long layout needs both tag_column and value_column")
        if self.sampling == "on_change" and self.stamp == "start":
            raise ValueError('values stored on change are not means; remove stamp = "start"')
        if self.period is not None and (self.period < timedelta(seconds=1) or timedelta(hours=1) % self.period):
            raise ValueError('period must divide an hour and be a second or more, such as "PT10M"')
        if not timedelta() < self.longest_hold <= timedelta(days=31):
            raise ValueError('longest_hold must be over zero and at most 31 days, such as "PT8H"')
        if self.time_format is not None and "%" not in self.time_format:
            raise ValueError('time_format takes strptime codes, such as "%d/%m/%Y %H:%M"')
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise ValueError(f'encoding "{self.encoding}" is unknown; try "utf-8", "gb18030" or "cp1252"') from None
