import json
from dataclasses import replace

import msgspec
import numpy as np
import pytest
from click.testing import CliRunner

from tests.support.rig import Rig, assert_same
from tuyere_daemon.cli import tuyere
from tuyere_daemon.sensors import advance, load_sensor
from tuyere_daemon.store import archive, registry
from tuyere_daemon.store.commit import commit
from tuyere_daemon.store.database import ConflictError
from tuyere_plant.clock import HOUR
from tuyere_plant.errors import InputError
from tuyere_plant.furnace_file import load_furnace
from tuyere_plant.native import collect, decode_reading


@pytest.fixture
def rig(template, tmp_path):
    made = Rig(template, tmp_path, None, None, pinned=False)
    with made.store.engine.begin() as connection:
        for name in ("second", "third"):
            registry.add_model(connection, made.store, made.name, replace(template.model, id=name), "a copy")
    return made


def run(rig, command, *options):
    arguments = [command, str(rig.files[0]), "--store", rig.store_url, *map(str, options)]
    return CliRunner().invoke(tuyere, arguments, catch_exceptions=False).output


def statuses(rig, *options):
    return dict(line.split()[:2] for line in run(rig, "models", *options).splitlines()[1:])


def test_models_are_promoted_pinned_and_rolled_back_step_by_step(rig):
    first = rig.template.model.id
    assert statuses(rig, "--promote", "second") == {first: "retired", "second": "live", "third": "unused"}
    assert statuses(rig, "--pin", "third")["third"] == "pinned"
    assert statuses(rig, "--unpin")["third"] == "live"
    assert statuses(rig, "--rollback")["second"] == "pinned"
    assert statuses(rig, "--rollback")[first] == "pinned"
    with pytest.raises(InputError, match="no earlier model"):
        run(rig, "models", "--rollback")
    with pytest.raises(InputError, match='no model "fourth"'):
        run(rig, "models", "--promote", "fourth")
    assert {"span", "inputs", "settings", "scores"} <= json.loads(run(rig, "models", "--show", "third")).keys()


def test_a_running_sensor_cannot_publish_under_the_old_model(rig):
    furnace, readings = rig.furnaces[rig.name], rig.readings[rig.name][:100]
    running = load_sensor(rig.store, furnace)
    run(rig, "models", "--promote", "second")
    with pytest.raises(ConflictError):
        commit(rig.store, [advance(running, readings)])
    commit(rig.store, [advance(load_sensor(rig.store, furnace), readings)])
    first_hour = registry.promotions(rig.store, rig.name)[-1].first_hour
    (message,) = archive.messages(rig.store, "predictions", rig.name, until=first_hour)
    assert json.loads(message)["model"] == "second"


def test_change_a_tag_retrain_and_carry_on(rig):
    file, readings = rig.files[0], rig.readings[rig.name]
    commit(rig.store, [advance(load_sensor(rig.store, rig.furnaces[rig.name]), readings[:100])])
    before = archive.messages(rig.store, "predictions", rig.name)
    file.write_text(file.read_text().replace("[tags]", '[tags]\nshell = { role = "detection" }'))
    with pytest.raises(InputError, match=r'"shell" was added.*tuyere train'):
        load_sensor(rig.store, load_furnace(file))

    assert "is live" in run(rig, "train")
    furnace = load_furnace(file)
    rest = [decode_reading(message, {rig.name: furnace}) for message in rig.messages()[100:]]
    commit(rig.store, [advance(load_sensor(rig.store, furnace), collect(furnace, rest))])
    after = archive.messages(rig.store, "predictions", rig.name)
    assert after[: len(before)] == before
    assert [json.loads(message)["id"] for message in after] == list(rig.undisturbed()[0])
    assert json.loads(after[-1])["model"] != json.loads(before[-1])["model"]
    with pytest.raises(InputError, match="does not fit"):
        run(rig, "models", "--rollback")


def test_a_sensor_reloaded_every_hour_publishes_what_one_kept_in_memory_does(rig):
    furnace, readings = rig.furnaces[rig.name], rig.readings[rig.name]
    hours = [readings[readings.arrival // HOUR == hour] for hour in np.unique(readings.arrival // HOUR)]
    weights = {key: arrays | {"slopes": arrays["slopes"] / 2} for key, arrays in rig.template.model.targets.items()}
    timid = replace(rig.template.model, id="timid", targets=weights)
    with rig.store.engine.begin() as connection:
        registry.add_model(connection, rig.store, rig.name, timid, "other weights")
    kept, expected, snapshots = load_sensor(rig.store, furnace).sensor, [], 0
    for number, hour in enumerate(hours):
        if number == 17:
            run(rig, "models", "--promote", "timid")
            kept.use(timid)
        expected += kept.feed(hour).predictions
        update = advance(load_sensor(rig.store, furnace), hour)
        commit(rig.store, [update])
        snapshots += update.snapshot is not None
    published = archive.messages(rig.store, "predictions", rig.name)
    assert_same(list(map(json.loads, published)), json.loads(msgspec.json.encode(expected)))
    assert 2 <= snapshots <= 5
