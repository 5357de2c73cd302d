"""What each prediction turned out to be, and when that became known. Online stages learn no sooner, and only once."""

from dataclasses import dataclass

import numpy as np

from tuyere_models.forecast.memory import Memory
from tuyere_plant.arrays import Floats

RECALL = 336
"""Hours of outcomes that are kept."""


@dataclass(frozen=True)
class Outcomes:
    """(earlier hours + the block's, horizons), by the hour at which the prediction is made."""

    actual: Floats
    wait: Floats
    """Hours from the prediction until `actual` was known. Both are NaN if it still is not."""


def settle(memory: Memory, known: Floats, horizons: int) -> Outcomes:
    """Takes `Situation.known`, and keeps the first value that each hour was seen to have."""
    hours = len(known)
    kept = memory.state("measured", (2, RECALL), np.nan)
    value, wait = both = np.concatenate([kept, np.full((2, hours + horizons), np.nan)], axis=1)
    for late in range(known.shape[1]):
        rows = slice(RECALL - late, RECALL - late + hours)
        first = np.isnan(value[rows]) & ~np.isnan(known[:, late])
        value[rows][first], wait[rows][first] = known[first, late], late
    kept[:] = both[:, hours : hours + RECALL]
    ahead = np.arange(1, horizons + 1)
    later = np.arange(RECALL + hours)[:, None] + ahead
    return Outcomes(value[later], wait[later] + ahead)
