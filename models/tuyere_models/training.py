"""Training, and the contest that decides whether a retrained model replaces the live one."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np
from threadpoolctl import threadpool_limits

from tuyere_models.advice.advisor import fit_advisor
from tuyere_models.block import Block
from tuyere_models.bundle import pack
from tuyere_models.forecast.examples import Examples, examples
from tuyere_models.forecast.ranges import fit_ranges
from tuyere_models.intake.pipeline import Intake
from tuyere_models.model import Model, describe_tags
from tuyere_models.scoring import score_table, series
from tuyere_models.sensor import Sensor
from tuyere_plant.arrays import Arrays
from tuyere_plant.clock import instant, local, rfc3339
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace
from tuyere_plant.readings import Readings

Progress = Callable[[str, float], None]

FEWEST_HOURS = 96
"""With a valid GUR, itself and three hours on."""
_FEWEST_EXAMPLES = 40
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.35, 672
_WARM_UP_HOURS = 240
_FEWEST_JUDGED, _MOST_JUDGED = 24, 336


def quietly(stage: str, share: float) -> None:
    pass


@dataclass(frozen=True)
class Verdict:
    wins: bool
    reason: str
    scores: dict[str, Any]


@dataclass(frozen=True)
class Challenge:
    model: Model
    wins: bool
    reason: str


class Course:
    """A furnace's hours, ready to be learnt from. Raises InputError if they are too few."""

    def __init__(self, furnace: Furnace, hours: Block) -> None:
        self.furnace, self.hours = furnace, hours
        self._examples, self._levels = examples(furnace, hours) if len(hours) else ([], np.empty(0))
        usable = len(self._examples[0].rows(len(hours))) if len(hours) else 0
        if usable < FEWEST_HOURS:
            excluded = " outside [training] exclude" if furnace.training.exclude else ""
            raise InputError(
                f"training {furnace.id} needs at least {FEWEST_HOURS} running hours with a valid GUR, and there are "
                f"{usable}{excluded}; give more history or a later date, or check it with `tuyere inspect`"
            )

    def held_out_from(self) -> int:
        """The first row of the newest hours, on which intervals are calibrated."""
        rows = self._examples[0].rows(len(self.hours))
        return int(rows[-min(round(_HELD_OUT_SHARE * len(rows)), _MOST_HELD_OUT)])

    def model(self, before: int | None = None, advisor: bool = True) -> Model:
        """Fitted to all the hours, or to the first `before`."""
        furnace, hours = self.furnace, self.hours[:before]
        with threadpool_limits(1):  # the same weights on any number of cores
            weights = {each.target.key: each.fit(len(hours)) for each in self._learnable(len(hours))}
        running = self._examples[0].rows(len(hours))
        first, last = int(hours.end[running[0]]), int(hours.end[-1])
        card = {
            "span": {"from": rfc3339(first, furnace.zone), "until": rfc3339(last, furnace.zone), "hours": len(running)},
            "inputs": describe_tags(furnace),
            "settings": {
                "training": msgspec.to_builtins(furnace.training),
                "advice": msgspec.to_builtins(furnace.advice),
            },
            "scores": {},
            "influence": {
                each.target.name: self._influence(weights[each.target.key]) for each in self._learnable(len(hours))
            },
        }
        # Named for its forecasts, so that a backtest that fits no advisor names it as the daemon does.
        name = f"{local(last, furnace.zone):%Y-%m-%d}-{hashlib.sha256(pack(card, weights)).hexdigest()[:6]}"
        ranges = fit_ranges(furnace, self._levels[running])
        return Model(name, first, last, card, ranges, weights, fit_advisor(furnace, hours) if advisor else {})

    def judge(self, champion: Model | None) -> Verdict:
        """Refits without the newest hours, which the champion has not seen either, and compares the two on them."""
        if champion is None or champion.misfits(self.furnace):
            return Verdict(True, "no live model fits the furnace file" if champion else "there is no live model", {})
        total = len(self.hours)
        if new := [each.target.name for each in self._learnable(total) if each.target.key not in champion.targets]:
            return Verdict(True, f"the live model does not forecast {', '.join(new)}", {})
        unseen = self._examples[0].rows(total)
        unseen = unseen[self.hours.end[unseen] > champion.last_hour]
        judged = min(len(unseen) // 2, _MOST_JUDGED)
        if judged < _FEWEST_JUDGED:
            return Verdict(False, f"only {len(unseen)} usable hours are new to the live model: too few to judge by", {})
        scores = self._contest(champion, int(unseen[-judged]))
        ratio = float(np.mean([score["mae"] / max(score["live_mae"], 1e-12) for score in scores.values()]))
        change = f"{abs(1 - ratio):.1%} {'less' if ratio < 1 else 'more'} error"
        return Verdict(ratio < 1, f"{change} than {champion.id} on the last {judged} usable hours, new to both", scores)

    def _contest(self, champion: Model, start: int) -> dict[str, Any]:
        scores = {}
        for each in self._learnable(start):
            rows = each.rows(len(self.hours))
            if len(rows := rows[rows >= start]) >= _FEWEST_JUDGED:
                with threadpool_limits(1):
                    error = each.error(each.fit(start, network=False), rows)
                live = each.error(champion.targets[each.target.key], rows)
                scores[each.target.name] = {"hours": len(rows), "mae": error, "live_mae": live}
        return scores

    def _learnable(self, before: int) -> list[Examples]:
        return [each for each in self._examples if len(each.rows(before)) >= _FEWEST_EXAMPLES]

    def _influence(self, weights: Arrays) -> dict[str, float]:
        shares = zip(self.furnace.tags, weights["influence"].round(3).tolist(), strict=True)
        return {tag.name: share for tag, share in sorted(shares, key=lambda pair: -pair[1]) if share}


def train(furnace: Furnace, readings: Readings, progress: Progress = quietly, advisor: bool = True) -> Sensor:
    """A sensor that holds its model and has seen `readings`, with its last hour still open.

    The newest hours are first run under a model that was fitted without them, so the online members, the intervals and
    the card's scores all come from errors out of sample.
    """
    progress("Closing hours", 0.0)
    sensor = Sensor(furnace)
    hours = sensor.intake.feed(readings)
    course = Course(furnace, training_hours(furnace, [readings]) if furnace.training.exclude else hours)
    progress("Fitting without the newest hours", 0.15)
    cut = course.held_out_from()
    trial = course.model(cut, advisor=False)
    progress("Calibrating", 0.4)
    start = int(np.searchsorted(hours.end, trial.last_hour, side="right"))
    sensor.predict(hours[max(start - _WARM_UP_HOURS, 0) : start])
    sensor.use(trial)
    table = score_table(series(furnace, hours[start:], sensor.predict(hours[start:])))
    progress("Fitting", 0.5)
    sensor.use(_scored(course.model(advisor=advisor), msgspec.to_builtins(table)))
    progress("Trained", 1.0)
    return sensor


def retrain(furnace: Furnace, stretches: Iterable[Readings], champion: Model | None) -> Challenge:
    course = Course(furnace, training_hours(furnace, stretches))
    verdict = course.judge(champion)
    return Challenge(_scored(course.model(), verdict.scores), verdict.wins, verdict.reason)


def training_hours(furnace: Furnace, stretches: Iterable[Readings]) -> Block:
    """The closed hours, as they would be had nothing been measured in the periods of `[training] exclude`."""
    intake = Intake(furnace)
    return Block.join([intake.feed(_without_exclusions(furnace, readings)) for readings in stretches])


def _without_exclusions(furnace: Furnace, readings: Readings) -> Readings:
    kept = np.ones(len(readings), bool)
    for period in furnace.training.exclude:
        start, end = (instant(moment) for moment in period.bounds(furnace.zone))
        kept &= (readings.time < start) | (readings.time >= end)
    return readings if kept.all() else replace(readings, values=np.where(kept[:, None], readings.values, np.nan))


def _scored(model: Model, scores: dict[str, Any]) -> Model:
    return replace(model, card=model.card | {"scores": scores})
