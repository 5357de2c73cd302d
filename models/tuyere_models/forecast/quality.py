"""How the published estimates have done over the last week."""

import numpy as np
from msgspec import Struct

from tuyere_models.forecast.forecaster import Forecast
from tuyere_models.forecast.memory import Memory
from tuyere_models.forecast.target import Situation, Target

HOURS = 168


class Quality(Struct, frozen=True):
    """In the target's unit. The figures are None until an estimate has met its outcome."""

    count: int = 0
    mae: float | None = None
    bias: float | None = None
    """Estimate less measurement."""
    coverage: float | None = None
    skill: float | None = None
    """One less the ratio of `mae` to persistence's: above zero is better than persistence."""


def record(memory: Memory, situation: Situation, forecast: Forecast) -> None:
    said = np.concatenate([forecast.value, forecast.lower, forecast.upper, situation.last[:, None]], axis=1)
    memory.extend("quality.said", said[-HOURS:], HOURS)
    actual = forecast.outcomes.actual[-HOURS:]
    memory.state("quality.actual", actual.shape)[:] = actual


def quality(memory: Memory, target: Target) -> dict[str, Quality]:
    said, actual = memory.get("quality.said"), memory.get("quality.actual")
    if said is None or actual is None:
        return dict.fromkeys(target.series, Quality())
    value, lower, upper = said[:, :-1].T.reshape(3, -1, HOURS) - actual.T
    last = said[:, -1] - actual.T
    scored = ~np.isnan(value + last)
    terms = np.array([scored, np.abs(value), value, (lower <= 0) & (upper >= 0), np.abs(last)])
    sums = np.where(scored, terms, 0).sum(axis=2).T.tolist()
    return {name: _quality(*figures) for name, figures in zip(target.series, sums, strict=True)}


def _quality(count: float, errors: float, bias: float, covered: float, baseline: float) -> Quality:
    if not count:
        return Quality()
    return Quality(
        int(count), errors / count, bias / count, covered / count, 1 - errors / baseline if baseline else None
    )
