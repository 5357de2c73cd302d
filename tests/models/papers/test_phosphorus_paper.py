from dataclasses import replace

import numpy as np
import pytest

from tuyere_models.forecast.target import targets
from tuyere_models.intake.pipeline import all_hours
from tuyere_models.networks.design import Design, Inputs
from tuyere_models.papers.phosphorus import estimates, next_assays, paper_inputs
from tuyere_plant.clock import HOUR
from tuyere_simulator.history import simulate_history

FURNACE, READINGS = simulate_history(6)
SMALL = Design(dnn=(16,), encoder=(8,), dense=(16,), mixture=(8,), learning_rate=0.01)


def reported(name):
    rows = READINGS[READINGS.present[:, FURNACE.columns[name]]]
    return rows.time, rows.values[:, FURNACE.columns[name]]


def test_the_target_is_the_next_hours_mean_assay():
    hours, (times, assays) = all_hours(FURNACE, READINGS), reported("phosphorus")
    found = next_assays(FURNACE, targets(FURNACE)[1], hours)
    for end, value in zip(hours.end[:40], found, strict=False):
        taken = assays[(times > end) & (times <= end + HOUR)]
        assert value == pytest.approx(taken.mean() if len(taken) else np.nan, nan_ok=True)


def test_a_grade_counts_only_once_its_burden_has_descended():
    hours, (times, grades) = all_hours(FURNACE, READINGS), reported("sinter_tfe")
    inputs = paper_inputs(FURNACE, hours, len(hours))
    assert (inputs.operations.shape[1], inputs.materials.shape[1], inputs.detections.shape[1]) == (6, 7, 4)
    assert inputs.materials[50, 0] == grades[times <= hours.end[50] - 7 * HOUR][-1]


def test_only_the_two_controllable_models_ignore_later_detections():
    operations, detections = np.random.default_rng(0).standard_normal((2, 400, 2))
    inputs, assays = Inputs(operations, operations[:, :0], detections), (operations + detections)[:300, 0]
    shifted = replace(inputs, detections=detections + (np.arange(400) >= 300)[:, None])
    before, after = (dict(estimates(each, assays, SMALL)) for each in (inputs, shifted))
    assert {name for name in before if (before[name] == after[name]).all()} == {"DNN without detections", "SERCAM"}
    assert before["SERCAM"].shape == (100, 50)
