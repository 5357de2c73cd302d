"""`[history]`: how this plant's history files are laid out."""

from typing import Literal

from msgspec import Struct


class HistorySettings(Struct, frozen=True, forbid_unknown_fields=True):
    time_columns: tuple[str, ...] = ()
    time_format: str | None = None
    tag_column: str | None = None
    value_column: str | None = None
    quality_column: str | None = None
    stamp: Literal["start", "end"] = "end"
    sampling: Literal["periodic", "on_change"] = "periodic"
