import numpy as np
import pytest

from tests.support.furnaces import FURNACE, at, hourly, readings_of, usual
from tuyere_models.block import GUR, Verdict
from tuyere_models.intake.pipeline import all_hours

BV, BP, CO, CO2, H2 = range(5)


def hours_of(rows):
    return all_hours(FURNACE, readings_of(rows))


def test_gur_is_the_mean_of_the_samples_ratios_and_values_are_in_standard_units():
    hours = hours_of([(at(0, 30), {"BV": 240_000, "CO": 20, "CO2": 20}), (at(1), {"BV": 360_000, "CO": 30, "CO2": 20})])
    assert hours.raw[0, 0, [BV, GUR]] == pytest.approx([5000, 45])
    assert hours.newest[0, GUR] == pytest.approx(40)


def test_gases_that_never_share_a_stamp_still_give_gur():
    assert hours_of([(at(0, 20), {"CO": 24}), (at(0, 40), {"CO2": 16})]).raw[0, 0, GUR] == pytest.approx(40)


@pytest.mark.parametrize("value", [-9999, 32767, 3.4e38, 601, 1e308])
def test_an_implausible_sample_costs_only_itself(value):
    hours = hours_of([(at(0, 30), usual(1) | {"BP": value}), (at(1), usual(2)), (at(2), usual(3) | {"BP": value})])
    assert hours.raw[0, 0, BP] == 380
    assert hours.verdict[1, 0].tolist() == [Verdict.GOOD, Verdict.IMPLAUSIBLE, *[Verdict.GOOD] * 4]


@pytest.mark.parametrize(
    "gas", [{"CO": 12, "CO2": 11}, {"CO": -1, "CO2": -0.5}, usual(1)], ids=["diluted", "negative", "held"]
)
def test_an_analyser_fault_takes_all_the_gases(gas):
    hours = hours_of([*hourly(1, 1), (at(2), usual(2) | gas)])
    assert np.isnan(hours.raw[1, 0, CO:]).all()
    assert hours.verdict[1, 0, H2] == Verdict.ANALYSER
    assert hours.raw[1, 0, BP] == 380


def test_the_last_duplicate_to_arrive_wins():
    hours = hours_of([(at(0, 30), {"BP": 100}), (at(0, 20), {"BP": 370}), (at(0, 30), {"BP": 390})])
    assert (hours.raw[0, 0, BP], hours.newest[0, BP]) == (380, 390)


def test_a_late_reading_corrects_the_past_of_later_hours_only():
    hours = hours_of([*hourly(1, 3), (at(2), {"BP": 384}), *hourly(4, 4)])
    assert [hours.raw[row, row - 1, BP] for row in (1, 2, 3)] == [380, 380, 384]


def test_assays_count_once_they_have_arrived_and_a_correction_replaces_them():
    rows = [(at(0, 30), {"P": 0.41}), (at(1, 30), {"P": 0.15}), *hourly(1, 1), (at(0, 30), {"P": 0.14}), *hourly(2, 2)]
    hours = hours_of([*rows, (at(1, 30), {"P": None}), (at(2, 30), {"P": 14.0}), *hourly(3, 3)])
    assert [row[~np.isnan(row)].tolist() for row in hours.assay[:, 0]] == [[0.41], [0.15, 0.14], [0.14]]
    assert hours.assay_age[1, 0, :2].tolist() == [0.5, 1.5]
