"""The one transaction in which readings take effect.

1. Offsets move, if they are still where this worker left them.
2. Each furnace's state is replaced, if its version is still the one that was loaded.
3. The readings, hours, due jobs and outgoing messages are saved, and now and then the sensor.

Messages are published only after the commit. So a crash before it repeats the batch from Kafka, a crash after it
repeats at most the sending, and no reading counts twice.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Executable, bindparam

from tuyere_daemon.store import schema
from tuyere_daemon.store.database import ConflictError, Store, wall_time
from tuyere_daemon.store.records import (
    FurnaceState,
    HoursChunk,
    Job,
    Latest,
    Message,
    Move,
    Position,
    ReadingsChunk,
    Snapshot,
)

_furnaces, _offsets = schema.furnaces.c, schema.offsets.c
_REPLACE_STATE = schema.furnaces.update().where(_furnaces.id == bindparam("key"), _furnaces.version == bindparam("old"))
_MOVE_OFFSET = schema.offsets.update().where(*(_offsets[name] == bindparam(f"old_{name}") for name in Position._fields))
_REPLACE_SNAPSHOT = schema.snapshots.update().where(schema.snapshots.c.furnace == bindparam("key"))
_REPLACE_LATEST = schema.latest.update().where(schema.latest.c.furnace == bindparam("key"))


@dataclass(frozen=True)
class Update:
    """All that one batch does to one furnace. `state` still has the version that was loaded."""

    state: FurnaceState
    readings: list[ReadingsChunk] = field(default_factory=list)
    """Numbered so that the last is `state.readings_seq`."""
    snapshot: Snapshot | None = None
    latest: Latest | None = None
    hours: list[HoursChunk] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)


def commit(store: Store, updates: Sequence[Update], moves: Sequence[Move] = (), others: Sequence[Message] = ()) -> None:
    with store.engine.begin() as connection:
        move_offsets(connection, moves)
        save_updates(connection, store, updates)
        queue_messages(connection, store, others)


def move_offsets(connection: Connection, moves: Sequence[Move]) -> None:
    rows = [new._asdict() | {f"old_{name}": was for name, was in old._asdict().items()} for old, new in sorted(moves)]
    _compare_and_set(connection, _MOVE_OFFSET, rows)


def save_updates(connection: Connection, store: Store, updates: Sequence[Update]) -> None:
    # One order for all writers, so that they cannot deadlock.
    states = sorted((update.state for update in updates), key=lambda state: state.id)
    rows = [state._asdict() | {"key": state.id, "old": state.version, "version": state.version + 1} for state in states]
    _compare_and_set(connection, _REPLACE_STATE, rows)
    readings = [
        chunk._asdict() | {"furnace": update.state.id, "seq": seq}
        for update in updates
        for seq, chunk in enumerate(update.readings, update.state.readings_seq - len(update.readings) + 1)
    ]
    hours = [chunk._asdict() | {"furnace": update.state.id} for update in updates for chunk in update.hours]
    snapshots = [update.snapshot._asdict() | {"key": update.state.id} for update in updates if update.snapshot]
    latest = [update.latest._asdict() | {"key": update.state.id} for update in updates if update.latest]
    _execute(connection, schema.readings.insert(), readings)
    _execute(connection, _REPLACE_SNAPSHOT, snapshots)
    _execute(connection, _REPLACE_LATEST, latest)
    _execute(connection, schema.hours.insert(), hours)
    _execute(connection, schema.jobs.insert(), [job._asdict() for update in updates for job in update.jobs])
    queue_messages(connection, store, [message for update in updates for message in update.messages])


def queue_messages(connection: Connection, store: Store, messages: Sequence[Message]) -> None:
    unsent = {"sender": store.writer, "queued_at": wall_time()}
    _execute(connection, schema.messages.insert(), [message._asdict() | unsent for message in messages])


def _execute(connection: Connection, statement: Executable, rows: list[dict[str, Any]]) -> int:
    return connection.execute(statement, rows).rowcount if rows else 0


def _compare_and_set(connection: Connection, statement: Executable, rows: list[dict[str, Any]]) -> None:
    if _execute(connection, statement, rows) != len(rows):
        raise ConflictError
