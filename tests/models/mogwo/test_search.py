import doctest

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tuyere_models.mogwo import search
from tuyere_models.mogwo.archive import Solutions, leaders, thinned
from tuyere_models.mogwo.pareto import non_dominated
from tuyere_models.mogwo.search import Pack, Problem, minimise

SMALL = Pack(wolves=40, rounds=40, archive=40, divisions=20)


def hunt(evaluate, variables=2, pack=SMALL, seed=0):
    return minimise(Problem(np.zeros(variables), np.ones(variables), evaluate), np.random.default_rng(seed), pack)


def on_a_line(first):
    return Solutions(first[:, None], np.column_stack([first, 1 - first]), np.zeros(len(first)))


@given(arrays(float, st.tuples(st.integers(1, 25), st.integers(1, 4)), elements=st.integers(0, 4)))
def test_non_dominated_agrees_with_the_definition(points):
    unbeaten = {tuple(p) for p in points if not any((q <= p).all() and (q < p).any() for q in points)}
    assert [tuple(point) for point in points[non_dominated(points)]] == sorted(unbeaten)


@pytest.mark.parametrize("optimum", [0.0, 0.37])
def test_it_covers_the_zdt1_front_wherever_the_optimum_lies(optimum):
    def zdt1(x):
        g = 1 + 9 * np.abs(x[:, 1:] - optimum).mean(axis=1)
        return np.column_stack([x[:, 0], g - np.sqrt(g * x[:, 0])]), np.zeros(len(x))

    first, second = hunt(zdt1, 6, Pack()).objectives.T
    assert np.diff(first, append=1.1) @ (1.1 - second) > 0.99 * (1.21 - 1 / 3)


def test_the_front_meets_the_constraints_and_reaches_them():
    found = hunt(lambda x: (x, np.maximum(0.8 - np.hypot(*x.T), 0)))
    assert found.feasible
    assert len(found) == SMALL.archive
    assert 0.8 <= np.hypot(*found.positions.T).min() <= np.hypot(*found.positions.T).max() < 0.83


def test_an_impossible_problem_gives_the_nearest_miss():
    found = hunt(lambda x: (x, 3 - x.sum(axis=1)))
    assert not found.feasible
    assert found.positions.tolist() == [[1, 1]]


def test_positions_without_a_finite_objective_never_enter_the_front():
    found = hunt(lambda x: (np.where(x[:, :1] < 0.5, np.nan, x), np.zeros(len(x))))
    assert found.positions[:, 0] == pytest.approx(0.5, abs=0.01)


def test_the_seed_decides_the_result():
    first, again, other = (hunt(lambda x: (x * [1, -1] + x[:, ::-1] ** 2, np.zeros(len(x))), seed=s) for s in (1, 1, 2))
    assert first.positions.tolist() == again.positions.tolist() != other.positions.tolist()


def test_thinning_takes_from_crowded_cells_and_keeps_both_ends():
    crowded = on_a_line(np.append(np.linspace(0, 0.05, 50), [0.3, 0.5, 0.7, 1.0]))
    kept = thinned(crowded, 6, 10, np.random.default_rng(0)).positions[:, 0]
    assert len(kept) == 6
    assert {0, 0.3, 0.5, 0.7, 1} < set(kept)


def test_leaders_come_mostly_from_sparse_cells():
    archive = on_a_line(np.append(np.linspace(0, 0.05, 50), [0.5, 1.0]))
    assert (leaders(archive, 500, 10, 1.0, np.random.default_rng(0))[0] >= 50).mean() > 0.8


def test_the_documented_example_runs():
    assert doctest.testmod(search) == (0, 3)
