import numpy as np
import pytest

from tuyere_models.papers.cleaning import box_plot, clean, three_sigma
from tuyere_models.papers.gur import forecasts, select_inputs
from tuyere_models.papers.measures import crps, measure
from tuyere_models.papers.mic import mic

X, NOISE = np.random.default_rng(0).uniform(-1, 1, (2, 2000))


def test_the_box_plot_keeps_three_interquartile_ranges_either_side():
    assert box_plot(np.arange(101.0)) == (25 - 150, 75 + 150)


@pytest.mark.parametrize("rule", [box_plot, three_sigma])
def test_an_outlier_is_interpolated_in_training_and_held_afterwards(rule):
    values = np.tile([1.0, 2.0, 3.0, 4.0], 20)
    values[[10, 70]], values[13] = 1000, np.nan
    cleaned = clean(values[:, None], 60, rule)[:, 0]
    assert list(cleaned[[10, 13, 70]]) == [3, 2, 2]


@pytest.mark.parametrize("y", [3 * X, X**2, np.sin(12 * X)])
def test_mic_is_near_one_for_a_function_of_any_shape(y):
    assert 0.95 < mic(X, y) <= 1 + 1e-9


def test_mic_falls_with_noise_and_is_low_for_independence():
    assert mic(X, NOISE) < 0.15 < mic(X, X + NOISE) < mic(X, X + NOISE / 4)
    assert mic(X, np.ones_like(X)) == pytest.approx(0)


def test_mic_of_a_step_is_the_entropy_of_its_two_levels():
    share = (X > 0.6).mean()
    bits = -share * np.log2(share) - (1 - share) * np.log2(1 - share)
    assert mic(X, (X > 0.6).astype(float)) == pytest.approx(bits, abs=0.03)


def test_selection_keeps_related_inputs_or_else_the_best_one():
    dead = np.full_like(X, np.nan)
    assert select_inputs(np.column_stack([NOISE, X, dead]), X**2) == [1]
    assert select_inputs(np.column_stack([dead, NOISE]), X) == [1]


def test_the_svr_learns_a_lead_and_never_sees_the_future():
    table = np.column_stack([X[1:401], 45 + X[:400]])
    first = next(forecasts(table, 300, three_sigma))
    assert np.abs(first.value[:-1] - table[301:, 1]).mean() < 0.1
    table[350:] = np.nan
    np.testing.assert_array_equal(next(forecasts(table, 300, three_sigma)).value[:50], first.value[:50])


def test_measures_follow_their_definitions():
    found = measure(np.array([[41.0], [44.0], [50.0]]), np.array([40.0, 44.0, 47.0]))
    assert (found.mae, found.crps, found.hit_rate) == pytest.approx((4 / 3, 4 / 3, 2 / 3))
    assert (found.rmse, found.r2) == pytest.approx(((10 / 3) ** 0.5, 1 - 10 / (74 / 3)))


def test_crps_of_normal_draws_matches_the_closed_form():
    draws = np.random.default_rng(0).standard_normal((1, 100_000))
    assert crps(draws, np.zeros(1)) == pytest.approx((2**0.5 - 1) / np.pi**0.5, rel=0.02)
