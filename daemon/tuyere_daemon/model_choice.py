"""Choosing a furnace's live model by hand."""

from typing import Any

from tuyere_daemon.store import Store, registry, states
from tuyere_daemon.store.records import FurnaceState
from tuyere_plant.clock import rfc3339
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace

ROLLBACK = "rolled back"


def _state(store: Store, furnace: Furnace) -> tuple[FurnaceState, str]:
    state = states.furnace_states(store).get(furnace.id)
    if state is None or state.model_id is None:
        raise InputError(f"{store.name} has no model for {furnace.id}; run `tuyere train`")
    return state, state.model_id


def card(store: Store, furnace: Furnace, model_id: str) -> dict[str, Any]:
    return registry.get_model(store, furnace.id, model_id).card


def promote(store: Store, furnace: Furnace, model_id: str, *, pinned: bool, reason: str = "chosen by hand") -> None:
    registry.get_model(store, furnace.id, model_id).check_fits(furnace)
    with store.engine.begin() as connection:
        registry.make_live(connection, registry.lock_furnace(connection, furnace.id), model_id, reason, pinned=pinned)


def unpin(store: Store, furnace: Furnace) -> None:
    _state(store, furnace)
    with store.engine.begin() as connection:
        state = registry.lock_furnace(connection, furnace.id)
        registry.make_live(connection, state, state.model_id or "", "")


def roll_back(store: Store, furnace: Furnace) -> None:
    """Each rollback goes one step further back."""
    line: list[str] = []
    for promotion in registry.promotions(store, furnace.id):
        line = line[:-1] if promotion.reason == ROLLBACK else [*line, promotion.model_id]
    if len(line) < 2:
        raise InputError(f"{furnace.id} has no earlier model to go back to")
    promote(store, furnace, line[-2], pinned=True, reason=ROLLBACK)


def listing(store: Store, furnace: Furnace) -> str:
    state, live = _state(store, furnace)
    since = {promotion.model_id: promotion.first_hour for promotion in registry.promotions(store, furnace.id)}
    rows = [("MODEL", "STATUS", "LIVE FROM", "NOTE")]
    for entry in registry.entries(store, furnace.id):
        status = (
            ("pinned" if state.pinned else "live") if entry.id == live else "retired" if entry.id in since else "unused"
        )
        first_hour = since.get(entry.id)
        rows.append((entry.id, status, rfc3339(first_hour, furnace.zone) if first_hour else "-", entry.note))
    width = max(len(row[0]) for row in rows)
    return "\n".join(f"{name:{width}}  {status:7}  {hour:25}  {note}" for name, status, hour, note in rows)
