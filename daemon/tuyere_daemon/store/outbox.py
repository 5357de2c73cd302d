"""Messages that are committed but not yet acknowledged by Kafka."""

from collections.abc import Sequence

from sqlalchemy import func, select, true

from tuyere_daemon.store import schema
from tuyere_daemon.store.database import Store, wall_time
from tuyere_daemon.store.records import Message
from tuyere_plant.clock import SECOND

ORPHANED_AFTER = 10 * SECOND
"""After this long, any worker sends a message that another one queued."""
BATCH = 2000

_table = schema.messages.c
_UNSENT = _table.sender.is_not(None)


def unsent(store: Store) -> dict[int, Message]:
    """The oldest that this worker should send, by number. A furnace's messages go together, to keep their order."""
    mine = (_table.sender == store.writer) | (_table.queued_at < wall_time() - ORPHANED_AFTER)
    due = mine | _table.furnace.in_(select(_table.furnace).where(_UNSENT, mine)) if store.is_shared else true()
    query = select(_table.seq, *(_table[name] for name in Message._fields)).where(_UNSENT, due)
    with store.engine.connect() as connection:
        return {row[0]: Message(*row[1:]) for row in connection.execute(query.order_by(_table.seq).limit(BATCH))}


def mark_sent(store: Store, numbers: Sequence[int]) -> None:
    with store.engine.begin() as connection:
        connection.execute(schema.messages.update().where(_table.seq.in_(numbers)).values(sender=None))


def unsent_count(store: Store) -> int:
    with store.engine.connect() as connection:
        return connection.scalar(select(func.count(_table.seq)).where(_UNSENT)) or 0
