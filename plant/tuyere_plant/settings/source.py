"""`[source]`: the connector that delivers this furnace's live readings."""

from typing import Literal

from msgspec import Struct


class SourceSettings(Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal["native", "telegraf", "kepware", "opcua"] = "native"
    topics: tuple[str, ...] = ()
    match: dict[str, str] = {}
