"""Reads where each furnace and each partition stands."""

from collections.abc import Collection

from sqlalchemy import select

from tuyere_daemon.store import schema
from tuyere_daemon.store.database import Store
from tuyere_daemon.store.records import FurnaceState, Latest, Position, Snapshot


def register(store: Store, furnaces: Collection[str]) -> None:
    """Gives each new furnace its rows, so that every later write is an update that can be compared and set."""
    names = sorted(furnaces)
    blanks = {
        schema.furnaces: [FurnaceState(name)._asdict() for name in names],
        schema.snapshots: [Snapshot(name, 0, None, b"")._asdict() for name in names],
        schema.latest: [Latest(name, b"", b"")._asdict() for name in names],
    }
    with store.engine.begin() as connection:
        for table, rows in blanks.items():
            connection.execute(store.insert(table).on_conflict_do_nothing(), rows)


def furnace_states(store: Store) -> dict[str, FurnaceState]:
    with store.engine.connect() as connection:
        return {row.id: FurnaceState(*row) for row in connection.execute(select(schema.furnaces))}


def load_state(store: Store, furnace: str) -> tuple[FurnaceState, Snapshot]:
    """In one statement, so that the two belong together."""
    query = select(schema.furnaces, schema.snapshots).where(schema.furnaces.c.id == furnace)
    with store.engine.connect() as connection:
        row = connection.execute(query.where(schema.snapshots.c.furnace == schema.furnaces.c.id)).one()
    split = len(FurnaceState._fields)
    return FurnaceState(*row[:split]), Snapshot(*row[split:])


def positions(store: Store) -> list[Position]:
    with store.engine.connect() as connection:
        return [Position(*row) for row in connection.execute(select(schema.offsets))]


def position(store: Store, start: Position) -> Position:
    """The stored position of `start`'s partition, which is `start` if it is new."""
    offsets = schema.offsets.c
    query = select(schema.offsets).where(offsets.topic == start.topic, offsets.partition == start.partition)
    with store.engine.begin() as connection:
        connection.execute(store.insert(schema.offsets).on_conflict_do_nothing(), start._asdict())
        return Position(*connection.execute(query).one())
