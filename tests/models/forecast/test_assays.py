from dataclasses import replace

import numpy as np
import pytest

from tests.support.forecasts import FURNACE, altered, carry_on, history, until
from tests.support.furnaces import at
from tuyere_plant.readings import Readings

P = FURNACE.columns["P"]


def mistyped(value):
    """The last assay to arrive before hour 740 closes."""
    readings = history()
    row = np.flatnonzero(readings.time == at(740, -40))[0]
    right = readings[row : row + 1]
    right = replace(right, values=right.values.copy())
    readings.values[row, P] = value
    return readings, right


@pytest.mark.parametrize("value", [0.013, 0.16, 0.18, 0.31, 0.49, 1.3])
def test_a_mistyped_assay_moves_the_estimate_by_less_than_its_interval(value):
    usual, wrong = carry_on(last=790), carry_on(mistyped(value)[0], last=790)
    for hour, expected in usual.items():
        assert (
            abs(wrong[hour].phosphorus.value - expected.phosphorus.value)
            < expected.phosphorus.upper - expected.phosphorus.lower
        )
    assert wrong[790].phosphorus.value == pytest.approx(usual[790].phosphorus.value, abs=3e-4)


def test_an_assay_that_is_set_aside_degrades_that_hour():
    assert carry_on(mistyped(0.31)[0], last=741)[740].phosphorus.reason == "the latest P is far from those before it"


def test_a_corrected_assay_replaces_the_wrong_one():
    readings, right = mistyped(0.15)
    before, after = until(readings, 740)
    corrected = Readings.join([before, replace(right, arrival=after.arrival[:1]), after])
    usual, wrong, mended = (carry_on(each, last=742)[741].phosphorus.value for each in (history(), readings, corrected))
    assert abs(mended - usual) < 0.2 * abs(wrong - usual)


def test_a_new_level_is_followed():
    readings = altered(history(), ["ORE"], 730, 800, 0.08)
    readings.values[readings.time > at(740), P] += 0.06
    assert carry_on(readings, last=790)[750].phosphorus.value > 0.175
