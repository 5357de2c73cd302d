"""The archive of the best solutions so far, and the grid that keeps it spread along the front."""

from dataclasses import dataclass

import numpy as np

from tuyere_models.mogwo.pareto import non_dominated
from tuyere_plant.arrays import Floats, Ints

LEADERS = 3
"""Alpha, beta and delta."""


@dataclass(frozen=True)
class Solutions:
    positions: Floats
    """(solutions, variables)"""
    objectives: Floats
    """(solutions, objectives)"""
    violation: Floats
    """(solutions,) Zero where every constraint is met."""

    def __len__(self) -> int:
        return len(self.violation)

    def __getitem__(self, rows: Ints) -> "Solutions":
        return Solutions(self.positions[rows], self.objectives[rows], self.violation[rows])

    def __add__(self, other: "Solutions") -> "Solutions":
        return Solutions(
            np.concatenate([self.positions, other.positions]),
            np.concatenate([self.objectives, other.objectives]),
            np.concatenate([self.violation, other.violation]),
        )

    @property
    def feasible(self) -> bool:
        return not self.violation.any()


def best_of(solutions: Solutions) -> Solutions:
    """The non-dominated ones among those that violate least, so any feasible solution beats every infeasible one."""
    least = np.flatnonzero(solutions.violation == solutions.violation.min())
    return solutions[least[non_dominated(solutions.objectives[least])]]


def thinned(archive: Solutions, size: int, divisions: int, rng: np.random.Generator) -> Solutions:
    """Drops members of the most crowded cells, but never the best in any objective."""
    if len(archive) <= size:
        return archive
    cells = grid_cells(archive.objectives, divisions)
    order = np.argsort(cells + rng.random(len(cells)))
    place_in_cell = np.empty(len(cells))
    place_in_cell[order] = np.arange(len(cells)) - np.searchsorted(cells[order], cells[order])
    place_in_cell[archive.objectives.argmin(axis=0)] = -1
    return archive[np.sort(np.argsort(place_in_cell + rng.random(len(cells)))[:size])]


def leaders(archive: Solutions, wolves: int, divisions: int, pressure: float, rng: np.random.Generator) -> Ints:
    """(LEADERS, wolves) Members for each wolf to follow.

    Alpha comes from a roulette that favours sparse cells and the ends of the front. Beta and delta are its neighbours
    in the archive: leaders from distant cells would pull the wolf to the middle of the front.
    """
    _, cell, crowd = np.unique(grid_cells(archive.objectives, divisions), return_inverse=True, return_counts=True)
    odds = crowd[cell] ** -(1.0 + pressure)
    odds[archive.objectives.argmin(axis=0)] += 0.05 * odds.sum()
    wheel = odds.cumsum()
    alpha = np.searchsorted(wheel, rng.random(wolves) * wheel[-1])
    offset = rng.integers(1, 4, (LEADERS, wolves)) * np.array([[0], [1], [-1]])
    chosen: Ints = (alpha + offset).clip(0, len(archive) - 1)
    return chosen


def grid_cells(objectives: Floats, divisions: int) -> Ints:
    """The number of each row's cell, in a grid that spans the rows."""
    low = objectives.min(axis=0)
    span = objectives.max(axis=0) - low
    place = np.minimum((objectives - low) / np.where(span > 0, span, 1) * divisions, divisions - 1).astype(np.int64)
    cells: Ints = place @ divisions ** np.arange(objectives.shape[1])
    return cells
