"""The hunt: each wolf moves to the mean of three points that encircle its leaders, ever more closely.

>>> def parabolas(x):
...     return np.hstack([x**2, (x - 2) ** 2]), np.zeros(len(x))
>>> front = minimise(Problem(np.array([-5.0]), np.array([5.0]), parabolas), np.random.default_rng(0))
>>> front.positions[[0, -1], 0].round(1) + 0
array([0., 2.])
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tuyere_models.mogwo.archive import LEADERS, Solutions, best_of, leaders, thinned
from tuyere_plant.arrays import Floats


@dataclass(frozen=True)
class Problem:
    low: Floats
    high: Floats
    evaluate: Callable[[Floats], tuple[Floats, Floats]]
    """From positions (n, variables), the objectives to minimise (n, objectives) and the summed violation (n,)."""
    starts: Floats | None = None
    """Positions to try first, such as one known to be feasible."""


@dataclass(frozen=True)
class Pack:
    wolves: int = 100
    rounds: int = 100
    """The search evaluates wolves x rounds positions."""
    archive: int = 250
    divisions: int = 80
    """Grid cells along each objective."""
    pressure: float = 1.0
    """How strongly sparse cells are favoured for leaders."""


DEFAULT_PACK = Pack()


def minimise(problem: Problem, rng: np.random.Generator, pack: Pack = DEFAULT_PACK) -> Solutions:
    """The Pareto set in order of the first objective. If it is not `feasible`, it is what came nearest."""
    wolves = rng.uniform(problem.low, problem.high, (pack.wolves, len(problem.low)))
    if problem.starts is not None:
        wolves[: len(problem.starts)] = problem.starts.clip(problem.low, problem.high)
    archive = best_of(_scored(problem, wolves))
    for done in np.arange(1, pack.rounds) / pack.rounds:
        followed = archive.positions[leaders(archive, pack.wolves, pack.divisions, pack.pressure, rng)]
        wolves = _encircle(wolves, followed, 2 * (1 - done), problem, rng)
        archive = thinned(best_of(archive + _scored(problem, wolves)), pack.archive, pack.divisions, rng)
    return archive


def _encircle(wolves: Floats, followed: Floats, reach: float, problem: Problem, rng: np.random.Generator) -> Floats:
    """The grey wolf step, X = leader - A C |leader - X|.

    The original has |C leader - X|, whose steps shrink near the origin: it then favours whatever lies there.
    """
    first, second = rng.random((2, LEADERS, *wolves.shape))
    distance = 2 * second * np.abs(followed - wolves) + 0.02 * reach * (problem.high - problem.low)
    moved: Floats = (followed - reach * (2 * first - 1) * distance).mean(axis=0)
    return moved.clip(problem.low, problem.high)


def _scored(problem: Problem, positions: Floats) -> Solutions:
    objectives, violation = problem.evaluate(positions)
    broken = ~np.isfinite(objectives).all(axis=1) | np.isnan(violation)
    return Solutions(positions, np.where(broken[:, None], 0.0, objectives), np.where(broken, np.inf, violation))
