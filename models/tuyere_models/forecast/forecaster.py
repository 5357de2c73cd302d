"""One target's forecast: the fitted members, what is learnt online on top of them, and the interval."""

from dataclasses import dataclass

import numpy as np

from tuyere_models.block import State
from tuyere_models.forecast.adaptation import adaptation
from tuyere_models.forecast.analogues import analogues
from tuyere_models.forecast.errors import errors
from tuyere_models.forecast.fitted import Members
from tuyere_models.forecast.intervals import Signs, interval
from tuyere_models.forecast.memory import Memory
from tuyere_models.forecast.outcomes import RECALL, Outcomes, settle
from tuyere_models.forecast.target import Situation, Target
from tuyere_plant.arrays import Codes, Flags, Floats

_DOUBLING_GUR, _DOUBLING_ASSAY = 1.5, 12.0
"""Hours overdue in which the error's variance doubles."""


@dataclass(frozen=True)
class Forecast:
    """(hours, horizons), NaN where the situation has no level."""

    value: Floats
    lower: Floats
    upper: Floats
    sd: Floats
    calibrated: Flags
    adaptation: Floats
    """The part of `value` that was learnt online."""
    outcomes: Outcomes


def forecast(memory: Memory, target: Target, states: Codes, situation: Situation, members: Members | None) -> Forecast:
    """Without members the value is the level, and only its interval is learnt."""
    level, hours = situation.level[:, None], len(situation.level)
    outcomes = settle(memory, situation.known, target.horizons)
    keep = target.patience + target.horizons
    awaited = slice(-keep - hours, None)
    base = level + (members.linear + members.trees if members else np.zeros(target.horizons))
    made = errors(memory, target, situation, base, outcomes)
    usual, wait = made.usual[RECALL:], outcomes.wait[awaited]

    # The level's own errors would teach the online members what a later model already knows.
    lessons = made.past * memory.extend("trained", np.full((hours, 1), 1.0 if members else np.nan), RECALL)
    like = analogues(memory, np.array([made.newest, situation.rhythm]).T, lessons, outcomes.wait, made.usual)
    nothing = np.zeros(usual.shape)
    serving = members or Members(nothing, nothing, nothing, usual, nothing)
    learnt = adaptation(memory, situation, serving, like.shifts, usual, (lessons / made.usual)[awaited], wait)
    value = (base + learnt if members else base).clip(*target.plausible)

    overdue = np.minimum(situation.overdue, target.stale_after)[:, None]
    widening = np.sqrt(1 + overdue / (_DOUBLING_ASSAY if target.tag else _DOUBLING_GUR))
    alarms = np.array([situation.doubted, states == State.REDUCED.value]).T
    signs = Signs(usual, widening, made.trend, (serving.spread, like.spread), value - level, alarms)
    reach = interval(memory, signs, outcomes.actual[awaited] - memory.extend("value", value, keep), wait)
    lower = np.maximum(value - reach.below, min(target.plausible[0], 0))
    return Forecast(value, lower, value + reach.above, reach.sd, reach.calibrated, value - base, outcomes)
