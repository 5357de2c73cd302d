import numpy as np
import pytest

from tests.support.forecasts import carry_on, history
from tuyere_models.forecast.conformal import multiples
from tuyere_models.forecast.memory import Memory
from tuyere_models.forecast.outcomes import RECALL, settle
from tuyere_models.forecast.recursive import Recursive


def awaited(values):
    """As outcomes that each come an hour after their prediction."""
    column = np.concatenate([[np.nan], values])[:, None]
    return column, np.ones_like(column)


def test_a_purge_that_training_never_saw_is_learnt_though_its_period_is_no_whole_hour():
    hours = np.arange(1200)
    purging = (hours > 730) & (hours % 12.5 < 1)
    predictions = carry_on(history(added_gur=-2.5 * purging))
    late = [hour for hour in np.flatnonzero(purging) if hour > 950]
    missed = np.mean([predictions[hour - 3].gur.three.value - predictions[hour].measured.gur for hour in late])
    assert missed < 0.6 * 2.5


def test_intervals_keep_their_coverage_when_the_noise_trebles():
    noise = np.random.default_rng(1).normal(0, 1, 1200) * (np.arange(1200) > 760)
    predictions = carry_on(history(added_gur=noise))
    pairs = [(predictions[hour - 1].gur.one, predictions[hour].measured.gur) for hour in range(800, 1200)]
    assert np.mean([said.lower <= measured <= said.upper for said, measured in pairs]) == pytest.approx(0.9, abs=0.03)


def test_each_tail_of_skewed_errors_is_passed_one_time_in_twenty():
    scores = np.random.default_rng(0).exponential(1.5, 6000) - 1
    found = multiples(Memory({}), *awaited(scores), len(scores))
    assert np.mean(scores > found.above[:, 0]) == pytest.approx(0.05, abs=0.01)
    assert np.mean(scores < -found.below[:, 0]) == pytest.approx(0.05, abs=0.01)
    assert found.sd[-1, 0] == pytest.approx(np.sqrt(np.mean(scores**2)), rel=0.15)


def test_the_recursive_member_follows_a_changed_slope_and_shrugs_off_a_wild_outcome():
    rng = np.random.default_rng(0)
    signal = rng.normal(size=2000)
    slope = np.where(np.arange(2000) < 1000, 2.0, -2.0)
    wanted = slope * signal + rng.normal(size=2000)
    wanted[1800] = 1e9
    predicted = Recursive("x", np.array([4.0]), 500).predict(Memory({}), signal[:, None, None], *awaited(wanted))
    assert (predicted[:, 0] / signal)[[999, 1801]] == pytest.approx([2, -2], abs=0.9)


def test_years_of_constant_inputs_do_not_wind_the_recursive_member_up():
    regressors, wanted = np.zeros((50_000, 1, 2)), np.zeros(50_000)
    regressors[:, 0, 0], regressors[-2:, 0, 1], wanted[-2] = 1, 1, 3
    predicted = Recursive("x", np.array([0.01, 0.01]), 100).predict(Memory({}), regressors, *awaited(wanted))
    assert 0 < predicted[-1, 0] < 0.05


def test_an_hour_is_learnt_from_as_first_seen_and_no_sooner():
    known = np.array([[1.0, np.nan], [np.nan, 9.0], [3.0, 2.0]])
    outcomes = settle(Memory({}), known, horizons=1)
    assert outcomes.actual[RECALL - 1 : -1, 0].tolist() == [1, 2, 3]
    assert outcomes.wait[RECALL - 1 : -1, 0].tolist() == [1, 2, 1]
