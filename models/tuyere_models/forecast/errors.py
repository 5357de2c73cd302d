"""How the fitted members have been doing, as known at each hour: what the online stages learn from and scale by."""

from dataclasses import dataclass

import numpy as np

from tuyere_models.forecast.memory import Memory
from tuyere_models.forecast.outcomes import RECALL, Outcomes
from tuyere_models.forecast.target import Situation, Target
from tuyere_plant.arrays import Floats

_HALF_LIVES = (3.0, 24.0, 200.0)
_LARGEST = 4.0
_COLD_GUR, _COLD_ASSAY = 0.012, 0.08
"""The usual error as a share of the level, until some have been seen."""
_COLD_HOURS = 16.0
_GROWTH = 0.4
"""The power of the horizon by which errors grow."""


@dataclass(frozen=True)
class Errors:
    past: Floats
    """(RECALL + hours, horizons) Measured less predicted, by the hour of the prediction."""
    usual: Floats
    """Like `past`: the mean absolute error over about a day, as it stood then. Never zero."""
    newest: Floats
    """(hours,) The error one hour ahead that came to light in each hour, bounded."""
    trend: Floats
    """(hours, 2) The mean absolute error over hours and over weeks, as multiples of the usual one."""


def errors(memory: Memory, target: Target, situation: Situation, base: Floats, outcomes: Outcomes) -> Errors:
    """Predictions made from an overdue measurement are left out: their errors say nothing about ordinary hours."""
    past = outcomes.actual - memory.extend("base", np.where(situation.overdue[:, None] > 0, np.nan, base), RECALL)
    came = np.arange(-RECALL, len(base)) + outcomes.wait[:, 0]
    made = came >= 0
    newest = np.full(len(base), np.nan)
    newest[came[made].astype(np.int64)] = past[made, 0]
    seen = memory.state("seen", (1,))
    count = seen + (~np.isnan(newest)).cumsum()
    seen[:] = count[-1]

    share = np.maximum((_COLD_ASSAY if target.tag else _COLD_GUR) * np.exp(-count / _COLD_HOURS), 1e-3)
    floor = np.fmax(share * np.abs(situation.level), max(0.2 * target.noise, 1e-9))
    sizes = np.fmax(memory.smooth("sizes", np.abs(newest)[:, None], _HALF_LIVES)[..., 0], floor[:, None])
    day = sizes[:, 1:2]
    usual = memory.extend("usual", day, RECALL) * np.arange(1.0, target.horizons + 1) ** _GROWTH
    return Errors(past, usual, newest.clip(-_LARGEST * day[:, 0], _LARGEST * day[:, 0]), sizes[:, ::2] / day)
