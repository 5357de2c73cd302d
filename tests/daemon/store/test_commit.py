import numpy as np
import pytest

from tests.support.furnaces import FURNACE, SMALL, at, hourly, readings_of, usual
from tuyere_daemon.history_store import import_readings
from tuyere_daemon.sensors import advance, load_sensor
from tuyere_daemon.store import archive, jobs, open_store, outbox, retention, schema, states
from tuyere_daemon.store.backup import copy_store
from tuyere_daemon.store.commit import commit
from tuyere_daemon.store.database import ConflictError
from tuyere_daemon.store.records import Move, Position
from tuyere_models.intake.pipeline import all_hours
from tuyere_plant.clock import DAY
from tuyere_plant.errors import InputError
from tuyere_plant.furnace_file import parse_furnace
from tuyere_plant.readings import Readings

START = Position("readings", 0, 0)


@pytest.fixture
def store(store_url):
    opened = open_store(store_url)
    states.register(opened, [FURNACE.id])
    states.position(opened, START)
    return opened


def feed(store, rows, moves=(), furnace=FURNACE):
    commit(store, [advance(load_sensor(store, furnace), readings_of(rows, furnace))], moves)


def published(store):
    return archive.messages(store, "predictions", FURNACE.id)


def test_a_moved_offset_saves_nothing(store):
    move = Move(START, START._replace(next_offset=2))
    feed(store, hourly(1, 2), [move])
    with pytest.raises(ConflictError):
        feed(store, hourly(3, 4), [move])
    assert len(published(store)) == len(archive.readings(store, FURNACE)) == 2


def test_a_stale_sensor_saves_nothing(store):
    stale = load_sensor(store, FURNACE)
    feed(store, hourly(1, 2))
    with pytest.raises(ConflictError):
        commit(store, [advance(stale, readings_of(hourly(1, 3)))], [Move(START, START._replace(next_offset=3))])
    assert states.positions(store) == [START]
    assert len(published(store)) == 2


def test_readings_since_the_snapshot_are_fed_again_on_loading(store):
    for rows in (hourly(1, 1), [(at(1, 30), usual(5) | {"BP": 360})], hourly(2, 2)):
        feed(store, rows)
    assert archive.latest_hour(store, FURNACE).raw[0, 0, 1] == 370


def test_the_archive_has_every_hour_with_its_late_corrections(store):
    feed(store, hourly(1, 20))
    feed(store, [(at(15), {"BP": 383}), *hourly(21, 40)])
    hours = archive.hours(store, FURNACE, at(1))
    assert hours.end.tolist() == [at(hour) for hour in range(1, 41)]
    assert hours.raw[13:16, 1].tolist() == [380, 383, 380]


def test_a_changed_furnace_file_rebuilds_the_sensor_and_republishes_nothing(store):
    feed(store, hourly(1, 5))
    changed = parse_furnace(SMALL.replace("[tags]", '[tags]\nTT = { signal = "top_temperature" }'))
    feed(store, [(at(6), usual(6) | {"TT": 150})], furnace=changed)
    assert len(published(store)) == 6
    hour = archive.latest_hour(store, changed)
    np.testing.assert_array_equal(hour.raw[0, :2, :3], [[150, 5000, 380], [np.nan, 5000, 380]])


def test_each_night_and_each_week_queue_one_job(store):
    feed(store, hourly(1, 100))
    feed(store, hourly(101, 200))
    queued = sorted((job.kind, job.time) for job in jobs.waiting(store))
    assert queued == [*(("advice", at(2 + 24 * day)) for day in range(9)), ("retraining", at(169))]


def test_an_import_can_be_repeated_and_its_corrections_win(store):
    feed(store, [*hourly(1, 30), *hourly(60, 90)])
    outage = readings_of([*hourly(29, 61), (at(70), {"BP": 391, "CO": None})])
    assert import_readings(store, FURNACE, outage).values == 29 * 5 + 1
    assert import_readings(store, FURNACE, outage).values == 0
    hours = all_hours(FURNACE, archive.readings(store, FURNACE))
    assert len(hours) == len(published(store)) == 90
    assert not np.isnan(hours.raw[:, 0]).any()
    assert hours.raw[70, 1, 1] == 391


def test_retention_keeps_what_is_recent_or_unsent(store):
    for day in range(6):
        feed(store, hourly(24 * day + 1, 24 * day + 24))
    outbox.mark_sent(store, list(outbox.unsent(store))[1:])
    retention.prune_furnace(store, states.furnace_states(store)[FURNACE.id], 2 * DAY)
    assert len(published(store)) == 1 + 49
    assert archive.readings(store, FURNACE).time[0] == at(73)
    feed(store, hourly(145, 145))
    assert len(published(store)) == 1 + 50


def test_a_backup_restores_whole_and_only_into_an_empty_store(store, tmp_path):
    source = open_store(f"sqlite:///{tmp_path / 'source.db'}")
    states.register(source, [FURNACE.id])
    feed(source, hourly(1, 30))
    with pytest.raises(InputError, match="already holds furnaces"):
        copy_store(source, store)
    with store.engine.begin() as connection:
        for table in schema.metadata.sorted_tables:
            connection.execute(table.delete())
    copy_store(source, store)
    for each in (source, store):
        feed(each, hourly(31, 32))
    assert published(store) == published(source)
    assert len(published(store)) == 32


def test_the_store_read_week_by_week_keeps_the_order_of_arrival(store, template):
    furnace, readings = template.furnace, template.live
    states.register(store, [furnace.id])
    for start in range(0, len(readings), 150):
        commit(store, [advance(load_sensor(store, furnace), readings[start : start + 150])])
    last = int(readings.arrival[-1])
    weeks = list(archive.stretches(store, furnace, last - 100 * DAY, last, archive.END_OF_TIME))
    assert sum(map(bool, weeks)) >= 3
    for name, whole in vars(readings).items():
        np.testing.assert_array_equal(getattr(Readings.join(weeks), name), whole)
