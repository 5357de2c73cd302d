"""One target's forecast: the fitted members, what is learnt online on top of them, and the interval."""

from dataclasses import dataclass

import numpy as np

from tuyere_models.forecast import conformal
from tuyere_models.forecast.analogues import analogues
from tuyere_models.forecast.fitted import Members
from tuyere_models.forecast.memory import Memory
from tuyere_models.forecast.outcomes import RECALL, Outcomes, settle
from tuyere_models.forecast.recursive import Recursive
from tuyere_models.forecast.target import Situation, Target
from tuyere_plant.arrays import Flags, Floats

_ERROR_HALF_LIVES = (2.0, 16.0, 120.0)
_LARGEST_ERROR = 6.0
"""In usual errors: the most that one outcome can say to the members that learn online."""
_COLD_ERROR = 0.012, 0.05
"""The usual error as a share of the level, of GUR and of an assay, until some have been seen."""

# Terms: linear, trees, network, the three analogues, the recursive member, a constant.
_BLEND_START = np.array([0.0, 0.0, 0.15, 0.3, 0.3, 0.2, 0.5, 0.0])
_BLEND = Recursive("blend", np.array([0.01, 0.03, 0.02, 0.03, 0.03, 0.03, 0.03, 0.002]), 600.0)
# Terms, as logarithms over the usual error: fast and slow errors, trees' spread, the three analogues' spreads,
# the size of the predicted move, a doubted measurement, a constant.
_SPREAD_START = np.array([0.15, 0.1, 0.4, 0.1, 0.1, 0.1, 0.1, 0.4, 0.0])
_SPREAD = Recursive("spread", np.array([0.01, 0.02, 0.02, 0.02, 0.02, 0.02, 0.01, 0.05, 0.01]), 1500.0)
_OWN_VARIANCE, _OWN_LIFETIME = 0.0004, 300.0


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


@dataclass(frozen=True)
class _Errors:
    """How the fitted members have been doing, as known at each of the block's hours."""

    past: Floats
    """(RECALL + hours, horizons), bounded."""
    newest: Floats
    """The error at one hour that came to light in each hour, bounded."""
    sizes: Floats
    """(hours, `_ERROR_HALF_LIVES`) Its mean absolute size."""

    @property
    def usual(self) -> Floats:
        return self.sizes[:, 1]


class Forecaster:
    def __init__(self, target: Target, memory: Memory) -> None:
        self._target, self._memory = target, memory
        self._awaited = target.patience + target.horizons
        self._growth = np.arange(1.0, target.horizons + 1) ** 0.4

    def forecast(self, situation: Situation, members: Members | None) -> Forecast:
        """Without members the value is the level, and only its interval is learnt."""
        hours, target = len(situation.level), self._target
        outcomes = settle(self._memory, situation.known, target.horizons)
        awaited = outcomes.last(self._awaited + hours)
        base = situation.level[:, None] + (members.linear + members.trees if members else np.zeros(target.horizons))
        errors = self._errors(situation, base, outcomes)
        usual = errors.usual[:, None] * self._growth
        signs = np.column_stack([errors.newest, situation.rhythm])
        shifts, spreads = analogues(self._memory, signs, errors.past, outcomes.wait, errors.usual)
        adaptation = self._adapt(situation, members, shifts, usual, errors.past[-len(awaited.wait) :], awaited)
        value = (base + adaptation).clip(*target.plausible)

        sizes = np.empty((*usual.shape, len(_SPREAD_START)))
        sizes[..., :2] = (errors.sizes[:, ::2] / errors.usual[:, None])[:, None]
        sizes[..., 2] = members.spread / usual if members else 1.0
        sizes[..., 3:6] = spreads / usual[..., None]
        sizes[..., 6] = 0.5 + np.abs(value - situation.level[:, None]) / usual
        sizes[..., 7] = np.where(situation.doubted, np.e, 1.0)[:, None]
        sizes[..., 8] = np.e
        size, times = self._interval(situation, value, usual, np.log(sizes.clip(0.1, 10)), awaited)
        lower = np.maximum(value - size * times.below, min(target.plausible[0], 0) if target.tag else 0)
        calibrated = times.count >= conformal.FEWEST
        return Forecast(value, lower, value + size * times.above, size * times.sd, calibrated, adaptation, outcomes)

    def _errors(self, situation: Situation, base: Floats, outcomes: Outcomes) -> _Errors:
        hours, target = len(base), self._target
        past = outcomes.actual - self._memory.extend("base", base, RECALL)
        made = np.flatnonzero(np.arange(len(past)) + outcomes.wait[:, 0] >= RECALL)
        newest = np.full(hours, np.nan)
        newest[made + outcomes.wait[made, 0].astype(np.int64) - RECALL] = past[made, 0]
        seen = self._memory.state("seen", (1,))
        count = seen + np.cumsum(~np.isnan(newest))
        seen[:] = count[-1]

        magnitude = np.abs(situation.level)
        cold = _COLD_ERROR[target.tag is not None] * magnitude * np.exp(-count / 24)
        floor = np.fmax(np.fmax(cold, 1e-3 * magnitude), max(0.2 * target.noise, 1e-9))
        sizes = np.fmax(
            self._memory.smooth("sizes", np.abs(newest)[:, None], _ERROR_HALF_LIVES)[..., 0], floor[:, None]
        )
        bound = _LARGEST_ERROR * self._memory.extend("usual", sizes[:, 1:2], RECALL) * self._growth
        return _Errors(past.clip(-bound, bound), newest.clip(-bound[RECALL:, 0], bound[RECALL:, 0]), sizes)

    def _adapt(
        self,
        situation: Situation,
        members: Members | None,
        shifts: Floats,
        usual: Floats,
        past: Floats,
        awaited: Outcomes,
    ) -> Floats:
        memory, keep = self._memory, self._awaited
        wanted = past / memory.extend("adapting", usual if members else usual * np.nan, keep)
        own = np.nan_to_num(situation.own[:, None] / usual[..., None]).clip(-10, 10)
        recursive = Recursive("own", np.full(own.shape[2], _OWN_VARIANCE), _OWN_LIFETIME)
        terms = np.zeros((*usual.shape, len(_BLEND_START)))
        if members:
            terms[..., 0], terms[..., 1], terms[..., 2] = members.linear, members.trees, members.network
        terms[..., 3:6] = shifts
        terms /= usual[..., None]
        terms[..., 6], terms[..., 7] = recursive.predict(memory, own, wanted, awaited.wait), 1.0
        start = terms @ _BLEND_START
        learnt = _BLEND.predict(memory, terms, wanted - memory.extend("start", start, keep), awaited.wait)
        return usual * (start + learnt) if members else np.zeros_like(usual)

    def _interval(
        self, situation: Situation, value: Floats, usual: Floats, terms: Floats, awaited: Outcomes
    ) -> tuple[Floats, conformal.Multiples]:
        memory, keep = self._memory, self._awaited
        errors = awaited.actual - memory.extend("value", value, keep)
        # Widening while a measurement is overdue is imposed, since history holds too few such hours to learn it.
        widening = (1 + np.minimum(situation.overdue, 99)[:, None] / (12 if self._target.tag else 2)) ** 0.5
        start = usual * widening * np.exp(terms @ _SPREAD_START)
        wanted = np.log(np.abs(errors) / memory.extend("expected", start, keep) + 0.3) / 0.6
        size = start * np.exp(0.6 * _SPREAD.predict(memory, terms, wanted, awaited.wait).clip(-3, 3))
        return size, conformal.multiples(memory, errors / memory.extend("size", size, keep), awaited.wait, len(value))
