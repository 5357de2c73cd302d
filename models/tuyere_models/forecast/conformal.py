"""Adaptive conformal quantiles, one for each tail.

A bound moves out a long step when it is passed and in a short step when it is not, so that in the long run it is
passed 5 % of the time whatever the errors' distribution. Bounds are multiples of the expected size of error.
"""

from dataclasses import dataclass

import numpy as np

from tuyere_models.compiled import compiled
from tuyere_models.forecast.memory import Memory
from tuyere_plant.arrays import Floats

TAIL = 0.05
FEWEST = 72
"""Outcomes before an interval counts as calibrated."""
_START, _NARROWEST, _WIDEST = 2.3, 0.5, 8.0
_STEP, _EARLY_STEPS = 0.03, 3.0
_SQUARES_FADING, _LARGEST_SCORE = 0.997, 8.0
BELOW, ABOVE, SD, COUNT = range(4)


@dataclass(frozen=True)
class Multiples:
    """(hours, horizons) each."""

    below: Floats
    above: Floats
    sd: Floats
    count: Floats


def multiples(memory: Memory, scores: Floats, wait: Floats, hours: int) -> Multiples:
    """`scores` are errors over their expected size, from the hours still awaited."""
    state = memory.state("conformal", (4, scores.shape[1]))
    found = np.empty((4, hours, scores.shape[1]))
    _track(scores, wait, state, found)
    return Multiples(_START * np.exp(found[BELOW]), _START * np.exp(found[ABOVE]), np.sqrt(2 + found[SD]), found[COUNT])


@compiled
def _track(scores: Floats, wait: Floats, state: Floats, found: Floats) -> None:
    """The state is zero at a cold start: logarithms of the bounds over `_START`, and the mean square less two."""
    earlier = len(scores) - found.shape[1]
    for now in range(earlier, len(scores)):
        for ahead in range(scores.shape[1]):
            for then in range(now - earlier, now):
                score = scores[then, ahead]
                if wait[then, ahead] != now - then or np.isnan(score):
                    continue
                state[COUNT, ahead] += 1
                step = _STEP + _EARLY_STEPS / (state[COUNT, ahead] + 30)
                for side in range(2):
                    passed = (score if side == ABOVE else -score) > _START * np.exp(state[side, ahead])
                    moved = state[side, ahead] + step * (passed - TAIL)
                    state[side, ahead] = min(max(moved, np.log(_NARROWEST / _START)), np.log(_WIDEST / _START))
                rate = max(1 - _SQUARES_FADING, 1 / (state[COUNT, ahead] + 10))
                state[SD, ahead] += rate * (min(abs(score), _LARGEST_SCORE) ** 2 - 2 - state[SD, ahead])
            for kept in range(4):
                found[kept, now - earlier, ahead] = state[kept, ahead]
