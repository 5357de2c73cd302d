"""The message on `tuyere.rejected`."""

from typing import Literal

import msgspec
from msgspec import Struct

from tuyere_daemon.store.database import wall_time
from tuyere_daemon.store.records import Message

EXCERPT_BYTES = 200


class Rejection(Struct, frozen=True, kw_only=True):
    """A message that was refused, or a stretch of a partition that could not be read."""

    schema: Literal[1] = 1
    id: str
    topic: str
    partition: int
    offset: int
    reason: str
    excerpt: str
    """The start of the refused message."""


def rejection(topic: str, partition: int, offset: int, timestamp: int, reason: str, payload: bytes | None) -> Message:
    """The record's timestamp keeps the id distinct if the topic is ever recreated."""
    record = Rejection(
        id=f"{topic}/{partition}/{offset}/{timestamp}",
        topic=topic,
        partition=partition,
        offset=offset,
        reason=reason,
        excerpt=(payload or b"")[:EXCERPT_BYTES].decode(errors="replace"),
    )
    return Message("rejected", None, wall_time(), msgspec.json.encode(record))
