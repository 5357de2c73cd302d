"""Each furnace's newest or oldest message of a kind, in one statement for all furnaces."""

from typing import NamedTuple

from sqlalchemy import select

from tuyere_daemon.store import schema
from tuyere_daemon.store.database import Store
from tuyere_daemon.store.records import MessageKind


class Headline(NamedTuple):
    time: int
    queued_at: int
    """The wall time at which it was made."""
    payload: bytes


def headlines(store: Store, kind: MessageKind, *, oldest: bool = False) -> dict[str, Headline]:
    table, inner = schema.messages.c, schema.messages.alias().c
    ordered = select(inner.seq).where(inner.kind == kind, inner.furnace == schema.furnaces.c.id)
    first = ordered.order_by(inner.time if oldest else inner.time.desc()).limit(1).scalar_subquery()
    chosen = table.seq.in_(select(first).select_from(schema.furnaces))
    query = select(table.furnace, table.time, table.queued_at, table.payload).where(chosen)
    with store.engine.connect() as connection:
        return {row[0]: Headline(*row[1:]) for row in connection.execute(query)}
