"""Runs furnaces' sensors against the store: loads them, feeds them, and works out what to save."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from zlib import crc32

import msgspec
import numpy as np
import structlog

from tuyere_daemon.store import Store, archive, registry, states
from tuyere_daemon.store.commit import Update
from tuyere_daemon.store.payloads import Hours, pack_block, pack_hours, pack_readings
from tuyere_daemon.store.records import FurnaceState, HoursChunk, Job, Latest, Message, ReadingsChunk, Snapshot
from tuyere_models.advice.nightly import nights
from tuyere_models.block import LAGS, Block
from tuyere_models.model import Model
from tuyere_models.sensor import Sensor, StaleSnapshotError
from tuyere_plant.clock import DAY, HOUR, milliseconds
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace
from tuyere_plant.readings import Readings

REBUILD_FROM = 60 * DAY
"""How much history warms a sensor whose saved state no longer fits."""
CHUNK_ROWS = 1000
SNAPSHOT_EVERY = 24
"""Batches. A snapshot costs as much as the hour's predictions, and the stored readings can stand in for it."""

log = structlog.get_logger()


@dataclass
class Loaded:
    furnace: Furnace
    state: FurnaceState
    sensor: Sensor
    saved_seq: int | None
    """The batch at which the stored snapshot stands; None if further hours could not be replayed from it."""


class Sensors:
    """A cache of sensors. Whatever was fed but not committed must be forgotten, which `working_on` sees to."""

    def __init__(self, store: Store, furnaces: Mapping[str, Furnace]) -> None:
        self.furnaces = furnaces
        self._store = store
        self._loaded: dict[str, Loaded] = {}

    def __getitem__(self, name: str) -> Loaded:
        if name not in self._loaded:
            self._loaded[name] = load_sensor(self._store, self.furnaces[name])
        return self._loaded[name]

    def forget(self, names: Iterable[str]) -> None:
        for name in list(names):
            self._loaded.pop(name, None)

    def refresh(self, mine: Mapping[str, FurnaceState]) -> list[str]:
        """Drops sensors that another worker holds or has changed. Returns those of `mine` that are not loaded."""
        self.forget(name for name, loaded in self._loaded.items() if loaded.state != mine.get(name))
        return [name for name in mine if name not in self._loaded]

    @contextmanager
    def working_on(self, names: Iterable[str]) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.forget(names)
            raise


def load_sensor(store: Store, furnace: Furnace) -> Loaded:
    state, snapshot = states.load_state(store, furnace.id)
    model = live_model(store, furnace, state)
    try:
        switched = snapshot.model_id != state.model_id
        earlier = registry.load_model(store, furnace.id, snapshot.model_id) if switched else model
        sensor = Sensor(furnace, earlier, snapshot.sensor or None)
        if state.readings_seq > snapshot.readings_seq:
            sensor.feed(archive.batches(store, furnace, snapshot.readings_seq, state.readings_seq))
        if switched and model:
            sensor.use(model)
        return Loaded(furnace, state, sensor, None if switched or not snapshot.sensor else snapshot.readings_seq)
    except StaleSnapshotError:
        log.warning("rebuilding the sensor from stored readings", furnace=furnace.id)
        sensor = Sensor(furnace, model)
        sensor.feed(archive.readings(store, furnace, (state.newest or 0) - REBUILD_FROM, to_seq=state.readings_seq))
        return Loaded(furnace, state, sensor, None)


def live_model(store: Store, furnace: Furnace, state: FurnaceState) -> Model | None:
    model = registry.load_model(store, furnace.id, state.model_id)
    if model:
        try:
            model.check_fits(furnace)
        except InputError as error:
            raise InputError(f"{furnace.id}: {error}") from error
    return model


def advance(loaded: Loaded, readings: Readings, **live: int | None) -> Update:
    """Feeds the sensor, and moves `loaded` to the state that committing the result gives. `live` sets more fields."""
    furnace, before = loaded.furnace, loaded.state
    output = loaded.sensor.feed(readings)
    chunks = reading_chunks(furnace, readings)
    state = before._replace(
        readings_seq=before.readings_seq + len(chunks),
        arrival=max(before.arrival or 0, int(readings.arrival.max())),
        newest=loaded.sensor.intake.clock.newest,
        **live,  # type: ignore[arg-type]
    )
    if not len(output.hours):
        update = Update(state, chunks)
    else:
        new = unpublished(output.hours, before)
        hours, predictions = output.hours[new], output.predictions[new]
        jobs, retrain_from = _due_jobs(furnace, state, hours)
        state = state._replace(
            last_hour=max(before.last_hour or 0, int(output.hours.end[-1])), retrain_from=retrain_from
        )
        messages = [
            Message("predictions", furnace.id, end, msgspec.json.encode(prediction))
            for end, prediction in zip(hours.end.tolist(), predictions, strict=True)
        ]
        saved = None
        if len(output.hours) > 1 or _snapshot_is_due(loaded, state.readings_seq):
            saved, loaded.saved_seq = snapshot_of(state, loaded.sensor), state.readings_seq
        latest = latest_of(loaded.sensor, output.hours)
        update = Update(state, chunks, saved, latest, hour_chunks(furnace, hours), jobs, messages)
    loaded.state = state._replace(version=state.version + 1)
    return update


def unpublished(hours: Block, state: FurnaceState) -> slice:
    """A rebuilt sensor can close an hour a second time. What was published stands."""
    return slice(int(np.searchsorted(hours.end, state.last_hour or 0, side="right")), None)


def _snapshot_is_due(loaded: Loaded, seq: int) -> bool:
    turn = crc32(loaded.furnace.id.encode())  # so that furnaces do not all save in the same hour
    return loaded.saved_seq is None or (seq + turn) // SNAPSHOT_EVERY > (loaded.saved_seq + turn) // SNAPSHOT_EVERY


def snapshot_of(state: FurnaceState, sensor: Sensor) -> Snapshot:
    return Snapshot(state.id, state.readings_seq, state.model_id, sensor.snapshot())


def latest_of(sensor: Sensor, hours: Block) -> Latest:
    report = msgspec.json.encode({"quality": sensor.quality(), "drift": sensor.drift()})
    return Latest(sensor.furnace.id, report, pack_block(sensor.furnace, hours[-1:]))


def reading_chunks(furnace: Furnace, readings: Readings) -> list[ReadingsChunk]:
    parts = (readings[start : start + CHUNK_ROWS] for start in range(0, len(readings), CHUNK_ROWS))
    analyses = slice(len(furnace.process_tags), None)
    return [
        ReadingsChunk(
            int(part.time.min()),
            int(part.time.max()),
            bool(part.present[:, analyses].any()),
            pack_readings(furnace, part),
        )
        for part in parts
    ]


def hour_chunks(furnace: Furnace, block: Block) -> list[HoursChunk]:
    """Each hour is archived as it leaves the sensor's view, when nothing can change it any more."""
    settled = Hours(block.end - (LAGS - 1) * HOUR, block.raw[:, -1], block.clean[:, -1], block.verdict[:, -1])
    parts = (settled[start : start + CHUNK_ROWS] for start in range(0, len(block), CHUNK_ROWS))
    return [HoursChunk(int(part.end[0]), int(part.end[-1]), pack_hours(furnace, part)) for part in parts]


def _due_jobs(furnace: Furnace, state: FurnaceState, hours: Block) -> tuple[list[Job], int | None]:
    name, model, seq = furnace.id, state.model_id, state.readings_seq
    jobs = [
        Job(name, "advice", int(hours.end[row]), model, seq, hour=pack_block(furnace, hours[row : row + 1]))
        for row in nights(furnace, hours)
    ]
    since, every = state.retrain_from, milliseconds(furnace.training.every)
    for end in hours.end.tolist():
        if since is None:
            since = end
        elif every and end >= since + every:
            jobs.append(Job(name, "retraining", end, model, seq))
            since = end
    return jobs, since


def warm_up(furnace: Furnace) -> None:
    """Loads the compiled code and settles the process's heap now, so that no real reading waits for either."""
    readings = Readings.blank([HOUR, 2 * HOUR], len(furnace.tags))
    readings.present[:] = True
    Sensor(furnace).feed(readings)
    gc.collect()
    gc.freeze()  # else each full collection walks the libraries' objects, and holds a prediction up for 100 ms
