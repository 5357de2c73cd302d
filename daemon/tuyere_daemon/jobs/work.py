"""The jobs themselves, as a child process runs them. They read the store; the daemon saves their results."""

from functools import cache
from typing import NamedTuple

import msgspec

from tuyere_daemon.store import Store, archive, open_store, registry, states
from tuyere_daemon.store.payloads import unpack_block
from tuyere_daemon.store.records import Job
from tuyere_models.advice.nightly import advise
from tuyere_models.advice.recommendation import Recommendation
from tuyere_models.block import Block
from tuyere_plant.clock import DAY
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace

EARLIER_NIGHTS = 60
TRAINING_SPAN = 800 * DAY
"""Models learn from two years of running hours. The rest allows for stops."""

_store = cache(open_store)


class Retrained(NamedTuple):
    file: bytes | None
    """None if there is too little data yet."""
    champion_id: str | None
    wins: bool
    reason: str


def advice_for(store: Store, furnace: Furnace, model_id: str | None, hour: Block) -> Recommendation:
    model = registry.load_model(store, furnace.id, model_id)
    nights = archive.messages(store, "recommendations", furnace.id, until=int(hour.end[0]) - 1, last=EARLIER_NIGHTS)
    earlier = [msgspec.json.decode(night, type=Recommendation) for night in nights]
    return advise(furnace, model.advisor if model else None, hour, model_id or "untrained", earlier)


def run_advice(store_url: str, furnace: Furnace, job: Job) -> bytes | None:
    """None if the furnace's tags have changed since that night, whose inputs then mean nothing."""
    hour = unpack_block(furnace, job.hour) if job.hour else None
    return msgspec.json.encode(advice_for(_store(store_url), furnace, job.model_id, hour)) if hour else None


def run_retraining(store_url: str, furnace: Furnace, job: Job) -> Retrained:
    from tuyere_models.training import retrain

    store = _store(store_url)
    champion_id = states.load_state(store, furnace.id)[0].model_id
    stored = archive.stretches(store, furnace, job.time - TRAINING_SPAN, job.time, job.readings_seq)
    try:
        challenge = retrain(furnace, stored, registry.load_model(store, furnace.id, champion_id))
    except InputError as error:
        if champion_id:
            raise
        return Retrained(None, None, False, str(error))
    return Retrained(challenge.model.to_bytes(), champion_id, challenge.wins, challenge.reason)
