"""What each prediction turned out to be, and when that became known. Online stages learn no sooner, and only once."""

from dataclasses import dataclass

import numpy as np

from tuyere_models.compiled import compiled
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
    measured = memory.state("measured", (RECALL, 2), np.nan)
    timeline = np.concatenate([measured, np.full((len(known) + horizons, 2), np.nan)])
    actual, wait = np.empty((2, RECALL + len(known), horizons))
    _settle(np.ascontiguousarray(known), timeline, actual, wait)
    measured[:] = timeline[len(known) : -horizons]
    return Outcomes(actual, wait)


@compiled
def _settle(known: Floats, timeline: Floats, actual: Floats, wait: Floats) -> None:
    """`timeline` holds each hour's value, and how many hours late it came."""
    for hour in range(len(known)):
        for late in range(known.shape[1]):
            row = RECALL + hour - late
            if np.isnan(timeline[row, 0]) and not np.isnan(known[hour, late]):
                timeline[row, 0], timeline[row, 1] = known[hour, late], late
    for row in range(len(actual)):
        for ahead in range(1, actual.shape[1] + 1):
            actual[row, ahead - 1], wait[row, ahead - 1] = timeline[row + ahead, 0], timeline[row + ahead, 1] + ahead
