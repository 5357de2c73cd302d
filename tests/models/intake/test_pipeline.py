"""However disorderly the readings, and however they are batched, the same hours come out."""

from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.furnaces import FURNACE, at
from tuyere_models.block import Block
from tuyere_models.intake.pipeline import Intake
from tuyere_plant.readings import Readings

LEVELS = np.array([300_000, 380, 23, 21, 3, 0.14])


def disorderly(dice, minutes):
    count = 300
    steps = dice.choice([0, minutes, 9 * 60], count, p=[0.2, 0.79, 0.01])
    offsets = dice.choice([0, 1.5, -70, -11 * 60, -40 * 60, 525_600], count, p=[0.8, 0.05, 0.08, 0.03, 0.03, 0.01])
    readings = Readings.blank([at(1, minute) for minute in np.cumsum(steps) + offsets], len(LEVELS))
    readings.present[:] = dice.random(readings.present.shape) < 0.85
    readings.present[dice.random(count) < 0.03] = False  # closings
    faults = dice.choice([1, np.nan, 1.2, -50], readings.values.shape, p=[0.92, 0.04, 0.02, 0.02])
    readings.values[readings.present] = (LEVELS * dice.normal(1, 0.005, faults.shape) * faults)[readings.present]
    return readings


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(0, 2**32), st.sampled_from([1, 10, 60]), st.sampled_from([3, 40, 300]))
def test_any_cut_with_a_restore_between_gives_the_same_hours(seed, minutes, cuts):
    dice = np.random.default_rng(seed)
    readings = disorderly(dice, minutes)
    whole = Intake(FURNACE).feed(readings)
    bounds, parts, memory = [0, *np.sort(dice.integers(0, len(readings), cuts)), len(readings)], [], None
    for start, stop in pairwise(bounds):
        intake = Intake(FURNACE, memory)
        parts.append(intake.feed(readings[start:stop]))
        memory = intake.memory()
    for name, array in Block.join(parts).arrays().items():
        np.testing.assert_array_equal(array, whole.arrays()[name], err_msg=name)
    assert not (whole.assay_age < 0).any()
    assert not np.isinf(whole.clean).any()


def test_memory_does_not_grow():
    dice, intake, sizes = np.random.default_rng(0), Intake(FURNACE), []
    for month in range(6):
        readings = Readings.blank([at(720 * month + hour) for hour in range(720)], len(LEVELS))
        readings.present[:], readings.values[:] = True, LEVELS * dice.normal(1, 0.005, readings.values.shape)
        intake.feed(readings)
        sizes.append(sum(array.nbytes for array in intake.memory().values()))
    assert len(set(sizes)) == 1
