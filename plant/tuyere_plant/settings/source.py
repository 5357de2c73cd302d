"""`[source]`: the connector that delivers this furnace's live readings."""

import re
from typing import Literal

from msgspec import Struct


class SourceSettings(Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal["native", "telegraf", "kepware", "opcua"] = "native"
    topics: tuple[str, ...] = ()
    """The plant's own topics. Without any, the messages are expected on Tuyere's readings topic."""
    match: dict[str, str | int] = {}
    """Labels that a message must carry to be this furnace's."""

    def __post_init__(self) -> None:
        for topic in self.topics:
            if not re.fullmatch(r"[A-Za-z0-9._-]{1,249}", topic):
                raise ValueError(f'"{topic}" in topics is not a Kafka topic name; list each topic in full')
        if self.match and self.format == "native":
            raise ValueError("match needs a connector's format, since a native reading names its own furnace")
