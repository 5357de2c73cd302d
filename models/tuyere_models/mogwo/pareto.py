"""Pareto dominance, with every objective minimised."""

import numpy as np

from tuyere_plant.arrays import Floats, Ints


def non_dominated(objectives: Floats) -> Ints:
    """The rows that no other row beats or repeats, in order of the first objective. Of equals, the first stays."""
    order = np.lexsort(objectives.T[::-1])
    ranked = objectives[order]  # a row can now be beaten only by one before it
    if objectives.shape[1] == 2:
        keep = np.ones(len(order), dtype=bool)
        keep[1:] = ranked[1:, 1] < np.minimum.accumulate(ranked[:-1, 1])
        return order[keep]
    beaten = np.tri(len(order), k=-1, dtype=bool)
    for column in ranked.T[1:]:
        beaten &= column[None, :] <= column[:, None]
    return order[~beaten.any(axis=1)]
