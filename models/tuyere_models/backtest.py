"""Runs a history as the daemon would have: train on what came first, then predict, retrain and advise."""

from dataclasses import dataclass

import numpy as np

from tuyere_models.advice.nightly import advise, nights
from tuyere_models.advice.recommendation import Recommendation
from tuyere_models.block import Block
from tuyere_models.intake.pipeline import Intake
from tuyere_models.model import Model
from tuyere_models.prediction import Prediction
from tuyere_models.scoring import Series, series
from tuyere_models.training import Course, Progress, quietly, train, training_hours
from tuyere_plant.clock import milliseconds, rfc3339
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace
from tuyere_plant.readings import Readings

_NIGHTS_REMEMBERED = 60
_TRAINING_SHARE = 0.15


@dataclass(frozen=True)
class Retraining:
    time: int
    promoted: bool
    reason: str


@dataclass(frozen=True)
class Backtest:
    furnace: Furnace
    hours: Block
    """The whole history."""
    first: int
    """The row of `hours` at which the predictions begin."""
    predictions: list[Prediction]
    series: dict[str, Series]
    """The predictions beside what was measured, a row for each of `hours[first:]`."""
    recommendations: list[Recommendation]
    retrainings: list[Retraining]


def backtest(
    furnace: Furnace, readings: Readings, start: int, with_advice: bool = False, progress: Progress = quietly
) -> Backtest:
    """Trains on what arrived before `start`. A retrained model that wins serves from the next hour."""
    before, after = readings.split(start)
    if not len(after):
        ending = f", which ends at {rfc3339(readings.time.max(), furnace.zone)}" if len(readings) else ""
        raise InputError(f"nothing is left to predict: {rfc3339(start, furnace.zone)} is after the history{ending}")
    sensor = train(furnace, before, lambda stage, share: progress(stage, _TRAINING_SHARE * share), with_advice)
    later = Block.join([sensor.intake.feed(after), sensor.intake.feed(sensor.intake.closing())])
    if not len(later):
        raise InputError(f"nothing is left to predict: no process readings follow {rfc3339(start, furnace.zone)}")
    hours = Block.join([Intake(furnace).feed(before), later])
    lessons = training_hours(furnace, [readings]) if furnace.training.exclude else hours
    first = len(hours) - len(later)
    night_rows = nights(furnace, later) if with_advice else []
    predictions: list[Prediction] = []
    recommendations: list[Recommendation] = []
    retrainings: list[Retraining] = []

    every = milliseconds(furnace.training.every)
    while (model := sensor.model) and (row := len(predictions)) < len(later):
        progress("Predicting", _TRAINING_SHARE + (1 - _TRAINING_SHARE) * row / len(later))
        attempted = retrainings[-1].time if retrainings else model.last_hour
        due = int(np.searchsorted(later.end, attempted + every)) if every else len(later)
        predictions += sensor.predict(later[row : due + 1])
        for night in (night for night in night_rows if row <= night <= due):
            earlier = recommendations[-_NIGHTS_REMEMBERED:]
            recommendations.append(advise(furnace, model.advisor, later[night : night + 1], model.id, earlier))
        if len(predictions) < len(later):
            now = int(later.end[due])
            winner, reason = _challenge(furnace, lessons[: np.searchsorted(lessons.end, now) + 1], model, with_advice)
            retrainings.append(Retraining(now, winner is not model, reason))
            sensor.use(winner)
    return Backtest(
        furnace, hours, first, predictions, series(furnace, later, predictions), recommendations, retrainings
    )


def _challenge(furnace: Furnace, hours: Block, champion: Model, with_advice: bool) -> tuple[Model, str]:
    """As `retrain`, without fitting a challenger that lost."""
    course = Course(furnace, hours)
    verdict = course.judge(champion)
    return course.model(advisor=with_advice) if verdict.wins else champion, verdict.reason
