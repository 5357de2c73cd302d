"""Lab results and material grades, checked against their neighbours and summarised.

A result far from the median of the three nearest to it is limited, and one very far is set aside. A new level is
therefore accepted in full at its third result. Nothing is remembered, so a corrected result replaces the wrong one.
"""

from dataclasses import dataclass

import numpy as np

from tuyere_models.block import Block
from tuyere_models.compiled import compiled
from tuyere_plant.arrays import Floats
from tuyere_plant.furnace import Furnace

HALF_LIVES = (0.5, 2.0, 6.0, 24.0)
LEVEL = 2
"""The half-life whose mean is the level that departures are measured from."""
_LIMIT, _SET_ASIDE = 7.0, 14.0
"""In usual steps between results. Real assays have a long upper tail."""
_RELATIVE_FLOOR = 0.01


@dataclass(frozen=True)
class Assays:
    value: Floats
    """Like `Block.assay`, with NaN for a result that was set aside."""
    means: Floats
    """(hours, analysis columns, HALF_LIVES) Weighted by age."""


def checked_assays(furnace: Furnace, hours: Block) -> Assays:
    floors = np.array([tag.signal.noise if tag.signal else 0.0 for tag in furnace.analysis_tags])
    results, ages = np.ascontiguousarray(hours.assay), np.ascontiguousarray(hours.assay_age)
    assays = Assays(results.copy(), np.empty((*results.shape[:2], len(HALF_LIVES))))
    if len(floors):
        _check(results, ages, floors, np.log(2) / np.array(HALF_LIVES), assays.value, assays.means)
    return assays


@compiled
def _check(results: Floats, ages: Floats, floors: Floats, rates: Floats, checked: Floats, means: Floats) -> None:
    for hour in range(len(results)):
        for tag in range(len(floors)):
            _limit(results[hour, tag], floors[tag], checked[hour, tag])
            for life in range(len(rates)):
                total, weights, youngest = 0.0, 0.0, np.nan
                for at in range(results.shape[2]):
                    if not np.isnan(checked[hour, tag, at]):
                        youngest = ages[hour, tag, at] if weights == 0 else youngest
                        weight = np.exp(rates[life] * (youngest - ages[hour, tag, at]))
                        total += weight * checked[hour, tag, at]
                        weights += weight
                means[hour, tag, life] = total / weights


@compiled
def _limit(results: Floats, floor: float, checked: Floats) -> None:
    count = 0
    while count < len(results) and not np.isnan(results[count]):
        count += 1
    if count < 4:
        return
    step = np.inf
    for _ in range(4):  # each pass caps the steps nearer the usual one, so that a wild result cannot excuse itself
        total = 0.0
        for at in range(1, count):
            total += min(abs(results[at] - results[at - 1]), 3 * step)
        step = total / (count - 1)
    for at in range(count):
        first = min(max(at - 1, 0), count - 4)
        a, b, c = results[first + (at <= first)], results[first + 1 + (at <= first + 1)], results[first + 2]
        c = results[first + 3] if at <= first + 2 else c
        middle = max(min(a, b), min(max(a, b), c))
        usual = max(step, floor, _RELATIVE_FLOOR * abs(middle))
        distance = abs(results[at] - middle)
        if distance > _SET_ASIDE * usual:
            checked[at] = np.nan
        elif distance > _LIMIT * usual:
            checked[at] = middle + (results[at] - middle) * _LIMIT * usual / distance
