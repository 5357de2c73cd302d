"""Stored models, and which one has been live since when."""

from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Connection, select

from tuyere_daemon.store import schema
from tuyere_daemon.store.database import Store
from tuyere_daemon.store.records import FurnaceState
from tuyere_models.model import Model
from tuyere_plant.clock import HOUR
from tuyere_plant.errors import InputError

_models, _furnaces, _promotions = schema.models.c, schema.furnaces.c, schema.promotions.c


class Entry(NamedTuple):
    id: str
    last_hour: int
    note: str
    card: dict[str, Any]


class Promotion(NamedTuple):
    model_id: str
    first_hour: int | None
    """The end of the first hour that it could serve; None if no hour had closed."""
    reason: str


def load_model(store: Store, furnace: str, model_id: str | None) -> Model | None:
    return None if model_id is None else get_model(store, furnace, model_id)


def get_model(store: Store, furnace: str, model_id: str) -> Model:
    with store.engine.connect() as connection:
        file = connection.scalar(select(_models.file).where(_models.furnace == furnace, _models.id == model_id))
    if file is None:
        raise InputError(f'{furnace} has no model "{model_id}"; `tuyere models` lists them')
    return Model.from_bytes(file)


def entries(store: Store, furnace: str) -> list[Entry]:
    """Oldest first."""
    query = select(_models.id, _models.last_hour, _models.note, _models.card).where(_models.furnace == furnace)
    with store.engine.connect() as connection:
        rows = connection.execute(query.order_by(_models.last_hour, _models.id)).all()
    return [Entry(row.id, row.last_hour, row.note, msgspec.json.decode(row.card)) for row in rows]


def promotions(store: Store, furnace: str) -> list[Promotion]:
    """Oldest first."""
    query = select(*(_promotions[name] for name in Promotion._fields)).where(_promotions.furnace == furnace)
    with store.engine.connect() as connection:
        return [Promotion(*row) for row in connection.execute(query.order_by(_promotions.version))]


def add_model(connection: Connection, store: Store, furnace: str, model: Model, note: str) -> None:
    row = {"furnace": furnace, "id": model.id, "last_hour": model.last_hour, "note": note}
    contents = {"card": msgspec.json.encode(model.card), "file": model.to_bytes()}
    connection.execute(store.insert(schema.models).on_conflict_do_nothing(), row | contents)


def lock_furnace(connection: Connection, furnace: str) -> FurnaceState:
    """Raises the version, which holds the row until the commit and makes the furnace's worker reload it."""
    raised = schema.furnaces.update().where(_furnaces.id == furnace).values(version=_furnaces.version + 1)
    return FurnaceState(*connection.execute(raised.returning(*_furnaces)).one())


def make_live(connection: Connection, state: FurnaceState, model_id: str, reason: str, *, pinned: bool = False) -> None:
    """`state` comes from `lock_furnace`, so no hour can close between reading it and the switch."""
    connection.execute(
        schema.furnaces.update().where(_furnaces.id == state.id).values(model_id=model_id, pinned=pinned)
    )
    if model_id != state.model_id:
        promotion = Promotion(model_id, None if state.last_hour is None else state.last_hour + HOUR, reason)
        row = promotion._asdict() | {"furnace": state.id, "version": state.version}
        connection.execute(schema.promotions.insert(), row)
