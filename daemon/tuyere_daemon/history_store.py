"""Puts history files into the store, for `train` and `import`. Both can be repeated, and run beside the daemon."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tuyere_daemon.sensors import advance, hour_chunks, latest_of, load_sensor, reading_chunks, snapshot_of, unpublished
from tuyere_daemon.store import Store, archive, registry, states
from tuyere_daemon.store.commit import Update, commit, save_updates
from tuyere_daemon.store.database import ConflictError
from tuyere_models.block import Block
from tuyere_models.intake.pipeline import Intake
from tuyere_models.model import Model
from tuyere_models.training import train
from tuyere_plant.arrays import any_in_row
from tuyere_plant.furnace import Furnace
from tuyere_plant.history import check_units
from tuyere_plant.readings import Readings


class Imported(NamedTuple):
    values: int
    hours_closed: int


def import_readings(store: Store, furnace: Furnace, readings: Readings) -> Imported:
    """Old readings wait for the next training. Recent ones correct the sensor, and newer ones close hours as usual."""
    states.register(store, [furnace.id])
    fresh = _news(readings, _stored_alongside(store, furnace, readings))
    while len(fresh):
        update = advance(load_sensor(store, furnace), fresh)
        try:
            commit(store, [update])
        except ConflictError:
            continue
        return Imported(int(fresh.present.sum()), len(update.messages))
    return Imported(0, 0)


def train_and_store(
    store: Store, furnace: Furnace, history: Readings, until: int, progress: Callable[[str, float], None]
) -> Model:
    """Trains on the history and what the store holds, and makes the model live. It saves all or nothing."""
    states.register(store, [furnace.id])
    seen = states.load_state(store, furnace.id)[0].readings_seq
    stored = archive.readings(store, furnace, to_seq=seen)
    fresh = _news(history.split(until)[0], stored)
    known = Readings.join([stored, fresh])
    known = known[np.argsort(known.arrival, kind="stable")] if len(stored) else known
    before, after = known.split(until)
    check_units(furnace, before)
    sensor = train(furnace, before, progress=progress)
    assert sensor.model is not None
    sensor.feed(after)
    hours, chunks = Intake(furnace).feed(known), reading_chunks(furnace, fresh)
    with store.engine.begin() as connection:
        state = registry.lock_furnace(connection, furnace.id)
        # The daemon may have stored more while the model was being fitted.
        hours = Block.join([hours, sensor.feed(archive.batches(store, furnace, seen, state.readings_seq)).hours])
        trained = state._replace(
            readings_seq=state.readings_seq + len(chunks),
            arrival=max(state.arrival or 0, int(known.arrival[-1])),
            newest=sensor.intake.clock.newest,
            last_hour=max(state.last_hour or 0, int(hours.end[-1])),
            model_id=sensor.model.id,
            retrain_from=max(state.retrain_from or 0, sensor.model.last_hour),
        )
        archived = hour_chunks(furnace, hours[unpublished(hours, state)])
        update = Update(trained, chunks, snapshot_of(trained, sensor), latest_of(sensor, hours), archived)
        save_updates(connection, store, [update])
        registry.add_model(connection, store, furnace.id, sensor.model, "trained by hand")
        registry.make_live(connection, state._replace(last_hour=trained.last_hour), sensor.model.id, "tuyere train")
    return sensor.model


def _stored_alongside(store: Store, furnace: Furnace, readings: Readings) -> Readings:
    return (
        archive.readings(store, furnace, int(readings.time.min()), int(readings.time.max()))
        if len(readings)
        else readings
    )


def _news(offered: Readings, stored: Readings) -> Readings:
    """The offered values that the store does not hold yet, each arriving after any value that it replaces.

    A blank in a file never erases a stored number.
    """
    if not len(stored):
        return offered
    present, arrival = offered.present.copy(), offered.arrival.copy()
    for column in range(present.shape[1]):
        newest_first = np.flatnonzero(stored.present[:, column])[::-1]
        times, first = np.unique(stored.time[newest_first], return_index=True)
        rows = np.flatnonzero(present[:, column] & np.isin(offered.time, times))
        held = newest_first[first[np.searchsorted(times, offered.time[rows])]]
        values = offered.values[rows, column]
        differs = (values != stored.values[held, column]) & ~np.isnan(values)
        # Where the files give one stamp several values, the last one decides for all of them.
        stamps, last = np.unique(offered.time[rows][::-1], return_index=True)
        changed = differs[::-1][last][np.searchsorted(stamps, offered.time[rows])]
        present[rows[~changed], column] = False
        arrival[rows[changed]] = np.maximum(arrival[rows[changed]], stored.arrival[held[changed]])
    return Readings(offered.time, arrival, offered.values, present)[any_in_row(present)]
