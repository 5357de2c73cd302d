"""Turns one fetch of records into one commit."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from aiokafka import ConsumerRecord

from tuyere_daemon import counters
from tuyere_daemon.rejection import rejection
from tuyere_daemon.sensors import Loaded, Sensors, advance
from tuyere_daemon.store import Store
from tuyere_daemon.store.commit import Update, commit
from tuyere_daemon.store.database import wall_time
from tuyere_daemon.store.records import Message, Move
from tuyere_models.block import LAGS
from tuyere_models.intake.clock import JUMP
from tuyere_plant.arrays import Flags, any_in_row
from tuyere_plant.clock import DAY, HOUR, milliseconds
from tuyere_plant.connectors.routing import left_to_relay
from tuyere_plant.errors import InputError
from tuyere_plant.native import Reading, collect, decode_reading
from tuyere_plant.readings import Readings

CLOCK_SLACK = DAY
"""A furnace's time may not jump to more than this past the wall clock."""


class _Delivery(NamedTuple):
    record: ConsumerRecord
    reading: Reading


def process(store: Store, sensors: Sensors, records: Sequence[ConsumerRecord], moves: Sequence[Move]) -> list[Update]:
    """Raises ConflictError, having saved nothing, if another writer has moved an offset or changed a furnace."""
    with counters.BATCH_SECONDS.time():
        deliveries, refused = _decode(records, sensors)
        with sensors.working_on(deliveries):
            late, updates = {}, []
            for name, delivered in deliveries.items():
                update, late[name] = _feed(sensors[name], delivered)
                updates.append(update)
            commit(store, updates, moves, refused)
    for name, delivered in deliveries.items():
        _count(name, [reading for _, reading in delivered], late[name])
    return updates


def close_silent_hour(store: Store, sensors: Sensors, name: str) -> None:
    with sensors.working_on([name]):
        loaded = sensors[name]
        closing = loaded.sensor.intake.closing()
        if len(closing) and loaded.state.close_after and loaded.state.close_after <= wall_time():
            closing.arrival[:] = loaded.state.arrival or 0
            commit(store, [advance(loaded, closing, close_after=None)])


def _decode(records: Sequence[ConsumerRecord], sensors: Sensors) -> tuple[dict[str, list[_Delivery]], list[Message]]:
    deliveries: dict[str, list[_Delivery]] = defaultdict(list)
    refused, horizon = [], wall_time() + CLOCK_SLACK
    for record in records:
        payload = record.value or b""
        try:
            reading = decode_reading(payload, sensors.furnaces)
            if reading.time > horizon and _is_jump(reading, deliveries.get(reading.furnace, []), sensors):
                raise InputError("its time is over a day in the future; check the sender's clock")
        except InputError as error:
            if not left_to_relay(payload, sensors.furnaces):
                where = (record.topic, record.partition, record.offset, record.timestamp)
                refused.append(rejection(*where, str(error), payload))
        else:
            deliveries[reading.furnace].append(_Delivery(record, reading))
    return deliveries, refused


def _is_jump(reading: Reading, earlier: list[_Delivery], sensors: Sensors) -> bool:
    """A fast simulation may run past the wall clock, hour by hour. Two stamps from a wrong clock must not."""
    newest = max([sensors[reading.furnace].state.newest or 0, *(delivery.reading.time for delivery in earlier[-100:])])
    return reading.time > newest + JUMP


def _feed(loaded: Loaded, delivered: list[_Delivery]) -> tuple[Update, int]:
    furnace, before = loaded.furnace, loaded.state
    readings = collect(furnace, [reading for _, reading in delivered])
    is_process = any_in_row(readings.present[:, : len(furnace.process_tags)])
    _stamp_arrivals(readings, is_process, before.arrival)
    update = advance(loaded, readings, partition=delivered[-1].record.partition, heard_at=wall_time())
    if is_process.any():
        close_after = _closing_time(loaded)
        loaded.state = loaded.state._replace(close_after=close_after)
        update = replace(update, state=update.state._replace(close_after=close_after))
    return update, int((is_process & (readings.time <= (before.last_hour or 0))).sum())


def _stamp_arrivals(readings: Readings, is_process: Flags, latest: int | None) -> None:
    """Arrivals never fall, so training sees the live order. A backfill too old for the sensor goes where it belongs."""
    for row, time in enumerate(readings.time.tolist()):
        if latest is None or (is_process[row] and time > latest):
            # Like the sensor's clock, one stamp from far ahead must not make all that follow look old.
            latest = time if latest is None else min(time, latest + JUMP)
        too_old = is_process[row] and time < latest - (LAGS + JUMP // HOUR) * HOUR
        readings.arrival[row] = time if too_old else latest


def _closing_time(loaded: Loaded) -> int | None:
    """When the wall clock may close the open hour: once the rest of it, and a grace period, have passed in silence."""
    closing = loaded.sensor.intake.closing()
    if not len(closing):
        return None
    end = int(closing.time[0])
    return wall_time() + max(end - (loaded.state.newest or end), 0) + milliseconds(loaded.furnace.grace)


def _count(name: str, readings: list[Reading], late: int) -> None:
    counters.READINGS.labels(name).inc(len(readings))
    counters.LATE_READINGS.labels(name).inc(late)
    counters.IGNORED_VALUES.labels(name, "unknown_tag").inc(sum(reading.unknown_tags for reading in readings))
    counters.IGNORED_VALUES.labels(name, "not_a_number").inc(sum(reading.bad_values for reading in readings))
