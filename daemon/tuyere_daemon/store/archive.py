"""Reads a furnace's past: its readings, hours and published messages."""

from collections.abc import Iterator

import msgspec
import numpy as np
from sqlalchemy import ColumnElement, false, or_, select, true

from tuyere_daemon.store import schema
from tuyere_daemon.store.database import Store
from tuyere_daemon.store.payloads import Hours, unpack_block, unpack_hours, unpack_readings
from tuyere_daemon.store.records import MessageKind, Report
from tuyere_models.block import LAGS, Block, Verdict
from tuyere_plant.clock import DAY, HOUR
from tuyere_plant.furnace import Furnace
from tuyere_plant.readings import Readings

END_OF_TIME = 2**62
_PAGE = 2000
_STRETCH = 7 * DAY
_LATEST_ANALYSIS = 35 * DAY
"""Retraining leaves out a result that reached the daemon longer than this after it was sampled."""


def _chunks(store: Store, furnace: Furnace, *conditions: ColumnElement[bool]) -> Readings:
    table = schema.readings.c
    query = select(table.seq, table.payload).where(table.furnace == furnace.id, *conditions)
    pages, numbers = [Readings.blank([], len(furnace.tags))], [np.empty(0, np.int64)]
    with store.engine.connect() as connection:
        for rows in connection.execute(query).partitions(_PAGE):  # a live feed stores millions of tiny batches
            parts = [unpack_readings(furnace, row.payload) for row in rows]
            pages.append(Readings.join(parts))
            numbers.append(np.repeat([row.seq for row in rows], list(map(len, parts))))
    # An ORDER BY would keep SQLite off the time index.
    return Readings.join(pages)[np.argsort(np.concatenate(numbers), kind="stable")]


def batches(store: Store, furnace: Furnace, after_seq: int, to_seq: int) -> Readings:
    """Readings exactly as the sensor was fed them."""
    return _chunks(store, furnace, schema.readings.c.seq > after_seq, schema.readings.c.seq <= to_seq)


def readings(
    store: Store, furnace: Furnace, since: int = 0, until: int = END_OF_TIME, to_seq: int = END_OF_TIME
) -> Readings:
    """Readings stamped from `since` to `until`, in arrival order, with backfills where they would have arrived."""
    return _stamped(store, furnace, since, until, [False, True], schema.readings.c.seq + 0 <= to_seq)


def stretches(store: Store, furnace: Furnace, since: int, until: int, to_seq: int) -> Iterator[Readings]:
    """What became known from `since` to `until`, in arrival order, a week at a time: a dense feed outgrows memory."""
    table = schema.readings.c
    for start in range(since, until + 1, _STRETCH):
        end = min(start + _STRETCH, until + 1)
        near = or_(
            (table.has_analyses == false()) & (table.last_time >= start - DAY),
            (table.has_analyses == true()) & (table.last_time >= start - _LATEST_ANALYSIS),
        )
        found = _chunks(store, furnace, near, table.first_time < end, table.seq + 0 <= to_seq)
        known = np.maximum(found.time, found.arrival)
        rows = np.flatnonzero((known >= start) & (known < end))
        yield found[rows[np.argsort(found.arrival[rows], kind="stable")]]


def analyses(store: Store, furnace: Furnace, since: int, until: int = END_OF_TIME) -> Readings:
    """Like `readings`, but only sure to hold the lab and material values, and much quicker on a dense feed."""
    return _stamped(store, furnace, since, until, [True])


def _stamped(
    store: Store, furnace: Furnace, since: int, until: int, kinds: list[bool], *more: ColumnElement[bool]
) -> Readings:
    table = schema.readings.c
    found = _chunks(
        store, furnace, table.has_analyses.in_(kinds), table.last_time >= since, table.first_time <= until, *more
    )
    rows = np.flatnonzero((found.time >= since) & (found.time <= until))
    return found[rows[np.argsort(found.arrival[rows], kind="stable")]]


def latest_hour(store: Store, furnace: Furnace) -> Block | None:
    """The last closed hour as a block of one; None if there is none, or the tags have changed since."""
    with store.engine.connect() as connection:
        packed = connection.scalar(select(schema.latest.c.hour).where(schema.latest.c.furnace == furnace.id))
    return unpack_block(furnace, packed) if packed else None


def hours(store: Store, furnace: Furnace, since: int, until: int = END_OF_TIME) -> Hours:
    """Hours that end from `since` to `until`. The last twelve can still be corrected."""
    table, width = schema.hours.c, len(furnace.process_tags) + 1
    parts = [Hours(np.empty(0, np.int64), np.empty((0, width)), np.empty((0, width)), np.empty((0, width), np.int8))]
    latest = latest_hour(store, furnace)
    query = select(table.payload).where(
        table.furnace == furnace.id, table.last_time >= since, table.first_time <= until
    )
    with store.engine.connect() as connection:
        parts += [unpack_hours(furnace, packed, Verdict.MISSING) for packed in connection.scalars(query).all()]
    if latest:
        parts.append(Hours(latest.end[0] - HOUR * np.arange(LAGS), latest.raw[0], latest.clean[0], latest.verdict[0]))
    found = Hours.join(parts)
    ends, rows = np.unique(found.end, return_index=True)
    return found[rows[(ends >= since) & (ends <= until)]]


def messages(
    store: Store, kind: MessageKind, furnace: str, since: int = 0, until: int = END_OF_TIME, last: int | None = None
) -> list[bytes]:
    """JSON as published, oldest first; with `last`, only that many of the newest."""
    table = schema.messages.c
    query = select(table.payload).where(table.kind == kind, table.furnace == furnace, table.time.between(since, until))
    with store.engine.connect() as connection:
        return list(connection.scalars(query.order_by(table.time.desc()).limit(last)))[::-1]


def reports(store: Store) -> dict[str, Report]:
    with store.engine.connect() as connection:
        rows = connection.execute(select(schema.latest.c.furnace, schema.latest.c.report)).all()
    return {name: msgspec.json.decode(report, type=Report) for name, report in rows if report}
