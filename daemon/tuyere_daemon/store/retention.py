"""Deletes a furnace's old readings, hours and sent messages. Models and their promotions stay."""

from sqlalchemy import select

from tuyere_daemon.store import schema
from tuyere_daemon.store.database import Store, wall_time
from tuyere_daemon.store.records import FurnaceState


def prune_furnace(store: Store, state: FurnaceState, keep: int) -> None:
    """Age is in furnace time, so a silent furnace keeps its last days; but a fast clock cannot hasten it."""
    if state.last_hour is None:
        return
    cutoff = min(state.last_hour, wall_time()) - keep
    readings, hours, messages, snapshots = schema.readings.c, schema.hours.c, schema.messages.c, schema.snapshots.c
    in_snapshot = readings.seq <= select(snapshots.readings_seq).where(snapshots.furnace == state.id).scalar_subquery()
    sent = messages.kind.in_(["predictions", "recommendations"]) & messages.sender.is_(None)
    with store.engine.begin() as connection:
        connection.execute(
            schema.readings.delete().where(
                readings.furnace == state.id,
                readings.has_analyses.in_([False, True]),
                readings.last_time < cutoff,
                in_snapshot,
            )
        )
        connection.execute(schema.hours.delete().where(hours.furnace == state.id, hours.last_time < cutoff))
        connection.execute(schema.messages.delete().where(sent, messages.furnace == state.id, messages.time < cutoff))


def prune_rejections(store: Store, keep: int) -> None:
    messages = schema.messages.c
    old = (messages.kind == "rejected") & messages.sender.is_(None) & (messages.time < wall_time() - keep)
    with store.engine.begin() as connection:
        connection.execute(schema.messages.delete().where(old))
