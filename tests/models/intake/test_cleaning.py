from dataclasses import replace

import numpy as np
import pytest

from benchmarks.cleaning import outcomes
from tuyere_models.block import GUR, Block, Verdict
from tuyere_models.intake.pipeline import Intake, all_hours
from tuyere_plant.clock import HOUR
from tuyere_plant.furnace_file import parse_furnace
from tuyere_plant.readings import Readings
from tuyere_plant.settings.history import HistorySettings
from tuyere_simulator.history import simulate_history

TAGS = {  # level and noise
    "blast_volume": (5000, 20),
    "coal_rate": (45, 0),
    "top_pressure": (230, 0),
    "top_temperature": (180, 5),
    "top_gas_co": (25, 0.1),
    "top_gas_co2": (21, 0.1),
    "top_gas_h2": (3, 0.05),
    "shell": (60, 1),
}
BLAST, COAL, TOP_PRESSURE, TOP_TEMPERATURE, CO, CO2, H2, SHELL = range(len(TAGS))
FURNACE = parse_furnace(
    'id = "bf"\ntimezone = "UTC"\n[tags]\n'
    + "".join(f'{name} = {{ signal = "{name}" }}\n' for name in list(TAGS)[:-1])
    + 'shell = { role = "detection" }'
)
AT = 100


def steady(per_hour=1, hours=200):
    levels, noises = np.array(list(TAGS.values())).T
    return levels + noises * np.random.default_rng(0).uniform(-1.7, 1.7, (hours * per_hour, len(TAGS)))


def cleaned(values, per_hour=1, furnace=FURNACE):
    time = 450_000 * HOUR + np.arange(1, len(values) + 1) * (HOUR // per_hour)
    return all_hours(furnace, Readings(time, time, values, np.ones(values.shape, bool)))


def test_a_steady_furnace_is_left_alone():
    hours = cleaned(steady())
    assert (hours.verdict[:, 0] == Verdict.GOOD).all()
    np.testing.assert_array_equal(hours.clean, hours.raw)


def test_a_spike_is_held_at_first_and_interpolated_once_the_next_hour_is_good():
    values = steady()
    values[AT, TOP_TEMPERATURE] = 400
    hours, before, after = cleaned(values), values[AT - 1, TOP_TEMPERATURE], values[AT + 1, TOP_TEMPERATURE]
    assert hours.verdict[AT, 0, TOP_TEMPERATURE] == hours.verdict[AT + 1, 1, TOP_TEMPERATURE] == Verdict.OUTLIER
    assert hours.raw[AT, 0, TOP_TEMPERATURE] == 400
    assert hours.clean[AT, 0, TOP_TEMPERATURE] == before
    assert hours.clean[AT + 1, 1, TOP_TEMPERATURE] == pytest.approx((before + after) / 2)
    assert np.isnan(hours.newest[AT, TOP_TEMPERATURE])


@pytest.mark.parametrize("sample", [0, 3, 5])
def test_an_hour_spoilt_by_one_sample_takes_the_mean_of_the_others(sample):
    values = steady(6)
    hour = values[6 * AT : 6 * AT + 6, TOP_TEMPERATURE]
    hour[sample] = 280
    hours = cleaned(values, 6)
    assert hours.raw[AT, 0, TOP_TEMPERATURE] == pytest.approx(hour.mean())
    assert hours.clean[AT + 1, 1, TOP_TEMPERATURE] == pytest.approx(np.delete(hour, sample).mean())
    assert hours.newest[AT, TOP_TEMPERATURE] < 200


def test_a_level_that_persists_is_accepted_an_hour_later():
    values = steady()
    values[AT:, TOP_TEMPERATURE] += 150
    verdict = cleaned(values).verdict[:, :, TOP_TEMPERATURE]
    assert verdict[AT, 0] == Verdict.OUTLIER
    assert (verdict[AT + 1 :] == Verdict.GOOD).all()


@pytest.mark.parametrize("per_hour", [1, 6])
def test_a_set_point_step_is_accepted_at_once(per_hour):
    values = steady(per_hour)
    values[(AT + 1) * per_hour - 1 :, COAL] += 8
    assert (cleaned(values, per_hour).verdict[AT:, :, COAL] == Verdict.GOOD).all()


def test_channelling_is_real_because_the_gases_trade():
    values = steady()
    values[AT, [CO, CO2]] += 3, -3
    hours = cleaned(values)
    assert (hours.verdict[AT : AT + 2] == Verdict.GOOD).all()
    assert hours.clean[AT, 0, GUR] < 40


def test_a_spike_in_one_gas_takes_gur_with_it():
    values = steady()
    values[AT, CO] += 4
    assert list(cleaned(values).verdict[AT, 0, [CO, CO2, GUR]]) == [Verdict.OUTLIER, Verdict.GOOD, Verdict.OUTLIER]


def test_diluted_gases_are_outliers_but_their_ratio_is_kept():
    values = steady()
    values[AT, [CO, CO2, H2]] *= 0.8
    assert list(cleaned(values).verdict[AT, 0, [CO, CO2, H2, GUR]]) == [Verdict.OUTLIER] * 3 + [Verdict.GOOD]


@pytest.mark.parametrize(("sampling", "verdict"), [("periodic", Verdict.ANALYSER), ("on_change", Verdict.GOOD)])
def test_repeated_gases_are_a_held_analyser_unless_values_are_stored_on_change(sampling, verdict):
    values = steady()
    values[AT, [CO, CO2, H2]] = values[AT - 1, [CO, CO2, H2]]
    furnace = replace(FURNACE, history=HistorySettings(sampling=sampling))
    assert cleaned(values, furnace=furnace).verdict[AT, 0, GUR] == verdict


def test_an_implausible_gas_takes_the_others_with_it_only_if_they_fell_too():
    values = steady()
    values[AT, CO] = -1
    values[AT + 9, [CO, CO2, H2]] = 1, 10, 1.5
    verdict = cleaned(values).verdict[:, 0]
    assert list(verdict[AT, [CO, CO2, H2]]) == [Verdict.IMPLAUSIBLE, Verdict.GOOD, Verdict.GOOD]
    assert list(verdict[AT + 9, [CO2, H2]]) == [Verdict.ANALYSER, Verdict.ANALYSER]


def test_a_tag_that_steadies_on_low_wind_is_not_frozen():
    values = steady()
    values[AT : AT + 10, BLAST] *= 0.7
    values[AT : AT + 10, SHELL] = 60
    assert (cleaned(values).verdict[AT : AT + 10, 0, SHELL] == Verdict.GOOD).all()


def test_a_plants_own_gur_figure_is_cleaned_too():
    furnace = parse_furnace('id = "bf"\ntimezone = "UTC"\n[tags]\neta = { signal = "gur" }')
    values = steady()[:, [CO]] + 20
    values[AT] = 25
    assert cleaned(values, furnace=furnace).clean[AT, 0, GUR] == values[AT - 1, 0]


def test_a_short_gap_is_interpolated_and_a_long_one_stays_empty():
    values = steady()
    values[AT : AT + 3, SHELL] = values[AT : AT + 5, TOP_TEMPERATURE] = np.nan
    view = cleaned(values).clean[AT + 5, ::-1][-7:]
    np.testing.assert_allclose(view[:5, SHELL], np.linspace(values[AT - 1, SHELL], values[AT + 3, SHELL], 5))
    assert np.isnan(view[1:6, TOP_TEMPERATURE]).all()


@pytest.mark.parametrize("per_hour", [1, 6])
def test_a_lively_tag_that_sticks_is_frozen_but_a_steady_set_point_is_not(per_hour):
    values = steady(per_hour)
    values[AT * per_hour : (AT + 20) * per_hour, [BLAST, CO]] = 5001, 25.01
    hours = cleaned(values, per_hour)
    assert (hours.verdict[AT + 3 : AT + 20, 0][:, [BLAST, CO, GUR]] == Verdict.FROZEN).all()
    assert np.isnan(hours.clean[AT + 10, 0, GUR])
    assert (hours.verdict[AT + 20 :, 0] == Verdict.GOOD).all()
    assert (hours.verdict[:, 0, [COAL, TOP_PRESSURE]] == Verdict.GOOD).all()


def test_a_dead_link_freezes_set_points_too():
    values = steady()
    values[AT : AT + 6] = values[AT - 1]
    assert (cleaned(values).verdict[AT + 1 : AT + 6, 0] != Verdict.GOOD).all()


@pytest.mark.parametrize("per_hour", [1, 6])
def test_one_wild_value_is_never_used_and_leaves_no_trace(per_hour):
    values = steady(per_hour)
    values[(AT + 55) * per_hour, SHELL] += 40
    usual = cleaned(values, per_hour)
    values[AT * per_hour, SHELL] = 1e10
    hours = cleaned(values, per_hour)
    assert np.nanmax(hours.clean[:, :, SHELL]) < 100
    assert hours.verdict[AT + 55, 0, SHELL] == Verdict.OUTLIER
    np.testing.assert_array_equal(hours.clean[AT + 49 :], usual.clean[AT + 49 :])


def test_wild_values_do_not_vouch_for_each_other():
    furnace = parse_furnace(
        'id = "bf"\ntimezone = "UTC"\n[tags]\na = { role = "detection" }\nb = { role = "detection" }\n'
        'eta = { signal = "gur" }'
    )
    values = steady()[:, [SHELL, TOP_TEMPERATURE, CO]]
    values[AT, :2] = 1e10
    assert np.nanmax(cleaned(values, furnace=furnace).clean) < 1000


@pytest.mark.parametrize("seed", range(3))
def test_any_cut_into_blocks_cleans_alike_with_late_readings_and_restarts(seed):
    random = np.random.default_rng(seed)
    furnace, readings = simulate_history(15, seed)
    delays = np.where(random.random(len(readings)) < 0.05, random.integers(0, 9 * HOUR, len(readings)), 0)
    readings = readings[np.argsort(readings.arrival + delays, kind="stable")]
    whole, intake, parts = Intake(furnace).feed(readings), Intake(furnace), []
    for rows in np.split(np.arange(len(readings)), np.sort(random.integers(0, len(readings), 300))):
        parts.append(intake.feed(readings[rows]))
        intake = Intake(furnace, intake.memory())
    assert (whole.verdict == Verdict.OUTLIER).any()
    for name, array in Block.join(parts).arrays().items():
        np.testing.assert_array_equal(array, getattr(whole, name), name)


@pytest.mark.parametrize("per_hour", [1, 6])
def test_simulated_faults_are_caught_and_true_values_kept(per_hour):
    results = {name: np.array(cases) for name, cases in outcomes(365, seed=7, per_hour=per_hour).items()}
    for kind in ("spike", "frozen", "analyser_hold", "analyser_purge"):
        assert results[f"caught: {kind}"][:, 1].mean() >= 0.95, kind
    for kind in ("all true values", "set-point steps", "values in upsets", "GUR in upsets"):
        assert results[f"altered: {kind}"].mean(axis=0).max() < 0.01, kind
