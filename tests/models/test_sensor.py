import subprocess
import sys
from dataclasses import replace
from functools import cache

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.forecasts import (
    FURNACE,
    TOML,
    TRAINED_HOURS,
    altered,
    carry_on,
    estimates,
    history,
    leaves,
    trained,
    until,
)
from tuyere_models.sensor import Sensor, StaleSnapshotError
from tuyere_models.training import train
from tuyere_plant.furnace_file import parse_furnace

LAST = TRAINED_HOURS + 60


@cache
def troubled():
    """Sixty hours with a stop, a dead analyser, a missing tag, a mistyped assay, and some readings late."""
    readings = altered(history(), ["BV"], 730, 733, 0)
    readings = altered(readings, ["CO", "CO2"], 745, 753, np.nan)
    readings = altered(altered(readings, ["SHELL"], 760, 765, np.nan), ["P"], 770, 770, 0.41)
    rest = until(until(readings, LAST)[0], TRAINED_HOURS)[1]
    late = np.random.default_rng(0).random(len(rest)) < 0.05
    return rest[np.argsort(np.arange(len(rest)) + 9.5 * late, kind="stable")]


@settings(max_examples=20, deadline=None)
@given(st.dictionaries(st.integers(0, 240), st.booleans(), max_size=40), st.booleans())
def test_any_cut_into_blocks_with_restarts_between_gives_the_same_messages(cuts, has_model):
    whole, sensor = (trained() if has_model else Sensor(FURNACE) for _ in range(2))
    readings, messages, start = troubled(), [], 0
    for cut, restart in [*sorted(cuts.items()), (len(readings), False)]:
        messages += sensor.feed(readings[start:cut]).predictions
        sensor, start = Sensor(FURNACE, sensor.model, sensor.snapshot()) if restart else sensor, cut
    assert leaves(messages) == pytest.approx(leaves(whole.feed(readings).predictions), abs=1e-6)
    assert leaves(sensor.quality()) == pytest.approx(leaves(whole.quality()), abs=1e-6)


def test_a_history_longer_than_the_sensor_recalls_gives_the_same_messages_hour_by_hour():
    readings = until(history(1400, seed=3), TRAINED_HOURS)[1]
    sensor = trained()
    messages = [each for row in range(0, len(readings), 4) for each in sensor.feed(readings[row : row + 4]).predictions]
    assert leaves(messages[-40:]) == pytest.approx(leaves(trained().feed(readings).predictions[-40:]), abs=1e-6)


def test_nothing_stamped_after_a_prediction_changes_it():
    usual = carry_on(last=LAST)
    changed = carry_on(altered(altered(history(), ["CO2"], 751, LAST, 18), ["P"], 751, LAST, 0.2), last=LAST)
    assert [changed[hour] for hour in range(721, 751)] == [usual[hour] for hour in range(721, 751)]
    assert changed[755] != usual[755]


def test_without_a_model_it_serves_persistence_and_smoothed_assays_as_degraded():
    predictions = Sensor(FURNACE).feed(history(200)).predictions
    first, last = predictions[1], predictions[-1]
    assert last.model == "untrained"
    assert last.gur.three.value == last.measured.gur
    assert (last.gur.one.status, last.gur.one.reason) == ("degraded", "no trained model: persistence")
    assert last.phosphorus.reason == "no trained model: smoothed assays"
    assert "not calibrated" in first.gur.one.reason
    assert 1 < first.gur.one.upper - first.gur.one.lower < 10
    assert 0.01 < first.phosphorus.upper - first.phosphorus.lower < 0.2


def test_a_furnace_with_only_co_and_co2_has_gur_and_no_phosphorus():
    furnace = parse_furnace(
        'id="a"\ntimezone="Asia/Kolkata"\n[tags]\nCO={signal="top_gas_co"}\nCO2={signal="top_gas_co2"}'
    )
    readings = history(400)
    readings = readings[readings.present[:, 2]]
    readings = replace(readings, values=readings.values[:, 2:4], present=readings.present[:, 2:4])
    last = train(furnace, readings[:300]).feed(readings[300:]).predictions[-1]
    assert (last.gur.one.status, last.phosphorus, last.lab) == ("good", None, {})


@pytest.mark.parametrize("value", [0.0, 1e10, -1e30, 3.4e38, 22.0, np.nan])
@pytest.mark.parametrize("tags", [["SHELL"], ["CO", "CO2"], [tag.name for tag in FURNACE.tags]])
def test_absurd_or_constant_inputs_give_plausible_numbers_or_none(tags, value):
    for prediction in carry_on(altered(history(), tags, 725, 900, value), last=930).values():
        for estimate in estimates(prediction):
            if estimate.status == "unavailable":
                assert estimate.reason
                assert (estimate.value, estimate.lower, estimate.upper) == (None, None, None)
            else:
                assert 0 <= estimate.lower < estimate.value < estimate.upper < 100
        assert prediction.gur.one.value is None or 40 < prediction.gur.one.value < 53


@pytest.mark.parametrize("hours", [1, 3])
def test_a_value_of_ten_thousand_million_leaves_no_trace(hours):
    usual, spiked = carry_on(), carry_on(altered(history(), ["SHELL"], 730, 729 + hours, 1e10))
    assert max(abs(spiked[hour].gur.one.value - usual[hour].gur.one.value) for hour in range(800, 1200)) < 0.02


def test_swapping_the_model_keeps_what_was_learnt_online():
    sensor = trained()
    sensor.use(replace(sensor.model, id="next"))
    swapped = sensor.feed(until(history(), TRAINED_HOURS)[1]).predictions[0]
    assert swapped == msgspec.structs.replace(carry_on()[TRAINED_HOURS + 1], model="next")


@pytest.mark.parametrize(
    "edit", [('"blast_volume" }', '"blast_volume", unit = "Nm3/h" }'), ("SHELL", "SKIN"), ("PT30M", "PT3H")]
)
def test_a_snapshot_for_other_tags_is_refused(edit):
    with pytest.raises(StaleSnapshotError):
        Sensor(parse_furnace(TOML.replace(*edit)), None, trained().snapshot())


def test_a_damaged_snapshot_is_refused():
    with pytest.raises(StaleSnapshotError, match="damaged"):
        Sensor(FURNACE, None, trained().snapshot()[:-9])


def test_the_snapshot_does_not_grow():
    sensor = trained()
    before = len(sensor.snapshot())
    sensor.feed(until(history(), TRAINED_HOURS)[1])
    assert len(sensor.snapshot()) < 1.02 * before


def test_quality_is_that_of_the_last_week_of_messages():
    sensor = trained()
    predictions = sensor.feed(until(history(), TRAINED_HOURS)[1]).predictions[-168:]
    pairs = list(zip(predictions, predictions[2:], strict=False))
    errors = np.array([then.gur.two.value - now.measured.gur for then, now in pairs])
    persistence = np.mean([abs(then.measured.gur - now.measured.gur) for then, now in pairs])
    covered = np.mean([then.gur.two.lower <= now.measured.gur <= then.gur.two.upper for then, now in pairs])
    expected = [166, np.abs(errors).mean(), errors.mean(), covered, 1 - np.abs(errors).mean() / persistence]
    assert leaves(sensor.quality()["gur_2h"]) == pytest.approx(expected, abs=1e-3)
    assert list(sensor.quality()) == ["gur_1h", "gur_2h", "gur_3h", "phosphorus", "SI"]
    assert Sensor(FURNACE).quality()["phosphorus"].mae is None


def test_drift_names_the_tag_that_has_moved():
    readings = history()
    readings.values[len(readings) * 3 // 4 :, FURNACE.columns["SHELL"]] += 10
    sensor = trained()
    sensor.feed(until(readings, TRAINED_HOURS)[1])
    drift = sensor.drift()
    assert drift.pop("SHELL") > 5
    assert max(map(abs, drift.values())) < 2


def test_serving_imports_no_training_library(tmp_path):
    (tmp_path / "model").write_bytes(trained().model.to_bytes())
    (tmp_path / "toml").write_text(TOML)
    script = """
import sys, pathlib
from tuyere_models.model import Model
from tuyere_models.sensor import Sensor
from tuyere_plant.furnace_file import parse_furnace
from tuyere_plant.readings import Readings
furnace = parse_furnace(pathlib.Path("toml").read_text())
readings = Readings.blank([1_800_000, 5_400_000], 8)
readings.values[:], readings.present[:] = [5000, 40, 23, 21, 70, 0.1, 0.5, 0.08], True
assert Sensor(furnace, Model.from_bytes(pathlib.Path("model").read_bytes())).feed(readings).predictions
print([name for name in ("torch", "sklearn", "pandas") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) == "[]\n"
