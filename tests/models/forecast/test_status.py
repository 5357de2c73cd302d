import numpy as np

from tests.support.forecasts import FURNACE, altered, carry_on, estimates, history


def width(estimate):
    return estimate.upper - estimate.lower


def test_a_healthy_furnace_is_good():
    statuses = [estimate.status for prediction in carry_on().values() for estimate in estimates(prediction)]
    assert statuses.count("good") > 0.97 * len(statuses)


def test_a_missing_tag_degrades_and_is_named():
    predictions = carry_on(altered(history(), ["COAL"], 730, 740, np.nan), last=750)
    assert {(each.status, each.reason) for each in estimates(predictions[735])} == {("degraded", "missing: COAL")}
    assert predictions[745].gur.one.status == "good"


def test_a_dead_analyser_widens_the_interval_and_then_withholds_gur():
    predictions = carry_on(altered(history(), ["CO", "CO2"], 730, 830, np.nan), last=840)
    for horizon in range(3):
        widths = [width(estimates(predictions[hour])[horizon]) for hour in range(729, 736)]
        assert widths == sorted(set(widths))
    assert predictions[731].gur.one.reason.startswith("no valid GUR for 2 h")
    assert {predictions[hour].gur.three.status for hour in range(736, 831)} == {"unavailable"}
    assert predictions[800].phosphorus.status == "degraded"
    assert predictions[840].gur.one.status == "good"


def test_a_stop_withholds_everything_and_a_restart_is_degraded():
    predictions = carry_on(altered(history(), ["BV"], 730, 760, 0), last=820)
    assert {each.reason for each in estimates(predictions[740])} == {"the furnace is stopped"}
    assert {(each.status, each.reason) for each in estimates(predictions[765])} == {
        ("degraded", "the furnace is restarting")
    }
    assert predictions[820].gur.one.status == "good"


def test_a_silent_lab_widens_the_interval_and_then_withholds_the_estimate():
    predictions = carry_on(altered(history(), ["P"], 730, 900, np.nan), last=830)
    assert predictions[760].phosphorus.reason == "no P assay for 31 h"
    assert width(predictions[760].phosphorus) > 1.3 * width(predictions[729].phosphorus)
    assert predictions[830].phosphorus.status == "unavailable"
    assert predictions[830].gur.one.status == "good"


def test_an_influential_input_far_outside_its_training_range_degrades():
    readings = history()
    readings.values[len(readings) * 2 // 3 :, FURNACE.columns["COAL"]] += 25
    assert carry_on(readings, last=900)[900].gur.one.reason == "outside the training range: COAL"


def test_the_input_that_drives_gur_is_named_with_the_right_sign():
    predictions, readings = carry_on(), history()
    coal = readings.values[readings.present[:, 1], 1]
    hour = max(predictions, key=lambda hour: coal[hour] - coal[hour - 1])
    driver = predictions[hour].gur.one.drivers[0]
    assert driver.input == "COAL"
    assert driver.effect < -0.3


def test_reduced_blast_is_degraded_and_widens_the_interval():
    usual = history()
    cut = carry_on(
        altered(usual, ["BV"], 730, 740, 0.7 * np.nanmedian(usual.values[:, FURNACE.columns["BV"]])), last=735
    )
    assert cut[733].state == "reduced"
    assert all(each.status == "degraded" and "reduced blast" in each.reason for each in estimates(cut[733]))
    assert width(cut[733].gur.one) > 1.2 * width(carry_on(usual, last=735)[733].gur.one)
