"""Rows of the store, as typed records."""

from typing import Any, Literal, NamedTuple

from msgspec import Struct

MessageKind = Literal["predictions", "recommendations", "rejected"]
JobKind = Literal["advice", "retraining"]


class FurnaceState(NamedTuple):
    """`heard_at` and `close_after` are wall time; the other times are furnace time."""

    id: str
    version: int = 0
    """Rises with every write, for compare-and-set."""
    readings_seq: int = 0
    """The number of the last stored batch of readings."""
    arrival: int | None = None
    newest: int | None = None
    """The newest process stamp."""
    last_hour: int | None = None
    """The end of the last closed hour."""
    model_id: str | None = None
    pinned: bool = False
    retrain_from: int | None = None
    partition: int | None = None
    """Where its last reading came from. The worker that holds this partition closes its hours and runs its jobs."""
    heard_at: int | None = None
    close_after: int | None = None


class Report(Struct, frozen=True):
    """`Sensor.quality()` and `Sensor.drift()` as of the last closed hour."""

    quality: dict[str, dict[str, Any]]
    drift: dict[str, float | None]


class Snapshot(NamedTuple):
    """The sensor as of a batch of readings. Later batches are fed again on loading, under the same model."""

    furnace: str
    readings_seq: int
    model_id: str | None
    sensor: bytes


class Latest(NamedTuple):
    """A furnace's last closed hour, and its `Report`."""

    furnace: str
    report: bytes
    hour: bytes


class Position(NamedTuple):
    """How far a partition has been consumed. The anchor, its last record, tells if the topic is still the same one."""

    topic: str
    partition: int
    next_offset: int
    anchor_offset: int = -1
    anchor_checksum: int = 0


class Move(NamedTuple):
    old: Position
    new: Position


class Message(NamedTuple):
    kind: MessageKind
    furnace: str | None
    time: int
    payload: bytes


class Job(NamedTuple):
    furnace: str
    kind: JobKind
    time: int
    model_id: str | None
    readings_seq: int
    attempts: int = 0
    not_before: int = 0
    error: str | None = None
    hour: bytes | None = None


class ReadingsChunk(NamedTuple):
    first_time: int
    last_time: int
    has_analyses: bool
    payload: bytes


class HoursChunk(NamedTuple):
    first_time: int
    last_time: int
    payload: bytes
