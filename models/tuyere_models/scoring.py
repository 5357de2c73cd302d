"""Scores of published predictions against raw measurements, beside persistence.

An hour without an estimate is scored as persistence, with persistence's interval, so silence gains nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from msgspec import Struct

from tuyere_models.block import GUR, Block
from tuyere_models.forecast.lab import hourly_assays
from tuyere_models.forecast.target import Target, targets
from tuyere_models.prediction import Estimate, Prediction
from tuyere_plant.arrays import Flags, Floats
from tuyere_plant.furnace import Furnace

_MISS_PENALTY = 20
"""2 / alpha in the interval score of a 90 % interval."""


@dataclass(frozen=True)
class Series:
    """One target and horizon, with a row for each hour at which a prediction was made."""

    name: str
    unit: str
    ahead: int
    actual: Floats
    """What was measured `ahead` hours later. NaN where the hour is not scored."""
    last: Floats
    """Persistence: the latest measured hour, as known at the time."""
    value: Floats
    lower: Floats
    upper: Floats
    degraded: Flags

    def persistence(self) -> "Series":
        """Its interval is the 90th percentile of its own errors, with hindsight."""
        errors = np.abs(self.actual - self.last)
        errors = errors[~np.isnan(errors)]
        reach = np.quantile(errors, 0.9) if len(errors) else np.nan
        nowhere = np.zeros_like(self.degraded)
        return replace(self, value=self.last, lower=self.last - reach, upper=self.last + reach, degraded=nowhere)


class Score(Struct, frozen=True):
    hours: int
    mae: float
    rmse: float
    bias: float
    coverage: float
    interval_score: float
    answered: float
    degraded: float
    persistence_mae: float
    persistence_rmse: float
    persistence_interval_score: float


def series(furnace: Furnace, hours: Block, predictions: Sequence[Prediction]) -> dict[str, Series]:
    """By name: `gur_1h` to `gur_3h`, `phosphorus`, and other lab targets. There is a prediction for each hour."""
    found = {}
    for target in targets(furnace):
        measured, last = measurements(furnace, target, hours)
        for ahead, name in enumerate(target.series, start=1):
            actual = np.concatenate([measured, np.full(ahead, np.nan)])[ahead:]
            actual[np.isnan(last)] = np.nan
            said = [_estimate(prediction, target, ahead) for prediction in predictions]
            value, lower, upper = np.array([(e.value, e.lower, e.upper) for e in said], float).reshape(-1, 3).T
            degraded = np.array([e.status == "degraded" for e in said], bool)
            unit = target.tag.standard_unit if target.tag else "%"
            found[name] = Series(name, unit, ahead, actual, last, value, lower, upper, degraded)
    return found


def score(one: Series, rows: Flags | None = None) -> Score | None:
    """Over all scored hours, or those among `rows`. None if there are none."""
    scored = ~np.isnan(one.actual) & (True if rows is None else rows)
    if not scored.any():
        return None
    baseline, answered = one.persistence(), ~np.isnan(one.value)
    fallback = np.array([baseline.value, baseline.lower, baseline.upper])
    said = np.where(answered, [one.value, one.lower, one.upper], fallback)
    mae, rmse, bias, coverage, interval = _figures((said - one.actual)[:, scored])
    theirs = _figures((fallback - one.actual)[:, scored])
    shares = float(answered[scored].mean()), float(one.degraded[scored].mean())
    return Score(int(scored.sum()), mae, rmse, bias, coverage, interval, *shares, theirs[0], theirs[1], theirs[4])


def score_table(by_name: dict[str, Series], rows: Flags | None = None) -> dict[str, Score]:
    """A score for each series that has one, and the mean of GUR's three as `gur`."""
    scores = {name: found for name, one in by_name.items() if (found := score(one, rows))}
    gur = {name: scores[name] for name in ("gur_1h", "gur_2h", "gur_3h") if name in scores}
    if len(gur) < 3:
        return scores
    means = {key: float(np.mean([getattr(each, key) for each in gur.values()])) for key in Score.__struct_fields__[1:]}
    return gur | {"gur": Score(gur["gur_1h"].hours, **means)} | scores


def _figures(differences: Floats) -> tuple[float, float, float, float, float]:
    error, lower, upper = differences
    miss = lower.clip(min=0) - upper.clip(max=0)
    interval = (upper - lower + _MISS_PENALTY * miss).mean()
    mae, rmse, bias, coverage = np.abs(error).mean(), np.sqrt((error**2).mean()), error.mean(), (miss == 0).mean()
    return float(mae), float(rmse), float(bias), float(coverage), float(interval)


def measurements(furnace: Furnace, target: Target, hours: Block) -> tuple[Floats, Floats]:
    """Each hour's value once everything has arrived, and persistence's. GUR is scored from hours that have one."""
    if target.tag is None:
        return hours.raw[:, 0, GUR], hours.raw[:, 0, GUR]
    column, rows = furnace.analysis_tags.index(target.tag), np.arange(len(hours))
    ages = hours.assay_age[:, column]
    hourly, _ = hourly_assays(hours.assay[:, column], ages, target.patience)
    late = np.minimum(target.patience - 1, len(hours) - 1 - rows)
    latest, _ = hourly_assays(hours.assay[:, column], ages - np.floor(ages[:, :1]), 1)
    return hourly[rows + late, late], latest[:, 0]


def _estimate(prediction: Prediction, target: Target, ahead: int) -> Estimate:
    if target.tag is None:
        return (prediction.gur.one, prediction.gur.two, prediction.gur.three)[ahead - 1]
    if target.tag.name in prediction.lab or prediction.phosphorus is None:
        return prediction.lab[target.tag.name]
    return prediction.phosphorus
