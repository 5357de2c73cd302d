"""Rolling 3-sigma with linear interpolation, made causal.

A value is an outlier if it is over three sigma both from the window's mean and from the last good value. It is accepted
all the same if other instruments moved with it, if the furnace is not running steadily, or once the new level persists.
A bad newest value is held provisionally, and interpolated when a good one closes a short gap.
"""

from typing import NamedTuple

import numpy as np

from tuyere_models.block import LAGS, State, Verdict
from tuyere_models.compiled import compiled
from tuyere_models.intake.means import Means
from tuyere_plant.arrays import Arrays, Codes, Floats, Ints
from tuyere_plant.furnace import Furnace
from tuyere_plant.signals import CATALOGUE, Role

WINDOW = 48
FEWEST = 12
"""Good hours in the window before anything is judged."""
SHORT_GAP = 3
RELATIVE_FLOOR = 0.003
WITNESSES = 2
"""Other tags that must move in the same hour to confirm an upset."""
FROZEN_ODDS = 1e-5
"""A run of equal values is frozen once it is this unlikely for the tag."""

_GOOD, _OUTLIER, _FROZEN = int(Verdict.GOOD), int(Verdict.OUTLIER), int(Verdict.FROZEN)
_RUNNING = int(State.RUNNING)
_REPEATS, _HOURS, _RUN = range(3)


class Cleaned(NamedTuple):
    raw: Floats
    clean: Floats
    verdict: Codes


class Cleaner:
    def __init__(self, furnace: Furnace, memory: Arrays | None = None) -> None:
        tags = furnace.process_tags
        signals = [*(tag.signal for tag in tags), CATALOGUE["gur"]]
        self._floors = np.array([signal.noise if signal else 0.0 for signal in signals])
        self._can_freeze = np.array([*(int(tag.role is not Role.CONTROL) for tag in tags), 1])
        self.memory = memory or {
            "window": np.full((WINDOW, len(signals)), np.nan),
            "verdicts": np.full((WINDOW, len(signals)), Verdict.MISSING, np.int8),
            "runs": np.zeros((3, len(signals))),
        }

    def clean(self, means: Means, lags: Ints, states: Codes) -> Cleaned:
        """Takes hours as `Closings` orders them, and the state of each one that closed."""
        shape = (len(states), LAGS, len(self._floors))
        cleaned = Cleaned(np.empty(shape), np.empty(shape), np.empty(shape, np.int8))
        window, verdicts, runs = self.memory["window"], self.memory["verdicts"], self.memory["runs"]
        scores = np.empty(len(self._floors))
        settings = (self._floors, self._can_freeze)
        _clean(means.mean, means.verdict, lags, states, *settings, window, verdicts, runs, scores, *cleaned)
        return cleaned


@compiled
def _clean(
    means: Floats,
    checks: Codes,
    lags: Ints,
    states: Codes,
    floors: Floats,
    can_freeze: Ints,
    window: Floats,
    verdicts: Codes,
    runs: Floats,
    scores: Floats,
    raw: Floats,
    clean: Floats,
    verdict: Codes,
) -> None:
    hour = 0
    for event in range(len(lags)):
        if lags[event]:
            _correct(window, verdicts, lags[event] - 1, means[event], checks[event], floors)
            continue
        moved = 0
        for column in range(len(floors)):
            for lag in range(WINDOW - 1, 0, -1):
                window[lag, column], verdicts[lag, column] = window[lag - 1, column], verdicts[lag - 1, column]
            window[0, column], verdicts[0, column] = means[event, column], checks[event, column]
            scores[column] = _score(window, verdicts, 0, column, floors[column])
            moved += abs(scores[column]) > 3
        for column in range(len(floors)):
            if states[hour] == _RUNNING:
                if abs(scores[column]) > 3 and moved <= WITNESSES:
                    verdicts[0, column] = _OUTLIER
                if can_freeze[column]:
                    _mark_frozen(window, verdicts, runs, column)
            _restore_persisting(window, verdicts, column)
            for lag in range(LAGS):
                raw[hour, lag, column], verdict[hour, lag, column] = window[lag, column], verdicts[lag, column]
                clean[hour, lag, column] = _filled(window, verdicts, lag, column)
        hour += 1


@compiled
def _correct(window: Floats, verdicts: Codes, lag: int, means: Floats, checks: Codes, floors: Floats) -> None:
    for column in range(len(floors)):
        if means[column] != window[lag, column]:
            window[lag, column], verdicts[lag, column] = means[column], checks[column]
            if abs(_score(window, verdicts, lag, column, floors[column])) > 3:
                verdicts[lag, column] = _OUTLIER


@compiled
def _score(window: Floats, verdicts: Codes, lag: int, column: int, floor: float) -> float:
    """Sigmas from the earlier good values: the lesser of the distances to their mean and to the last of them."""
    count, total, squares, steps = 0, 0.0, 0.0, 0.0
    last = newer = np.nan
    for older in range(lag + 1, WINDOW):
        if verdicts[older, column] == _GOOD:
            value = window[older, column]
            if count == 0:
                last = newer = value
            count += 1
            total += value - last
            squares += (value - last) ** 2
            steps += (value - newer) ** 2
            newer = value
    if count < FEWEST or verdicts[lag, column] != _GOOD or (squares == 0 and floor == 0):
        return 0.0
    floor = max(floor, RELATIVE_FLOOR * abs(last))
    step = window[lag, column] - last
    from_mean = (step - total / count) / max(np.sqrt(max(squares / count - (total / count) ** 2, 0.0)), floor)
    from_last = step / max(np.sqrt(steps / (count - 1)), floor)
    return from_mean if abs(from_mean) < abs(from_last) else from_last


@compiled
def _restore_persisting(window: Floats, verdicts: Codes, column: int) -> None:
    """Last hour's outlier was real if this hour has not come most of the way back."""
    if verdicts[1, column] != _OUTLIER or verdicts[0, column] not in (_GOOD, _OUTLIER):
        return
    for older in range(2, WINDOW):
        if verdicts[older, column] == _GOOD:
            before = window[older, column]
            if 0.4 < (window[0, column] - before) / (window[1, column] - before) < 2.5:
                verdicts[0, column] = verdicts[1, column] = _GOOD
            return


@compiled
def _mark_frozen(window: Floats, verdicts: Codes, runs: Floats, column: int) -> None:
    if np.isnan(window[0, column]):
        return
    if window[0, column] != window[1, column]:
        # A run counts towards the tag's habits only once it is over.
        runs[_REPEATS, column] = 0.999 * runs[_REPEATS, column] + min(runs[_RUN, column], 12.0)
        runs[_HOURS, column] = 0.999 * runs[_HOURS, column] + min(runs[_RUN, column], 12.0) + 1
        runs[_RUN, column] = 0
        return
    runs[_RUN, column] += 1
    repeating = (runs[_REPEATS, column] + 1) / (runs[_HOURS, column] + 1)
    if window[0, column] != 0 and repeating < 0.15 and repeating ** runs[_RUN, column] < FROZEN_ODDS:
        for lag in range(min(int(runs[_RUN, column]), WINDOW)):
            verdicts[lag, column] = _FROZEN


@compiled
def _filled(window: Floats, verdicts: Codes, lag: int, column: int) -> float:
    if verdicts[lag, column] == _GOOD:
        return float(window[lag, column])
    older, newer = lag + 1, lag - 1
    while older <= lag + SHORT_GAP and verdicts[older, column] != _GOOD:
        older += 1
    while newer >= 0 and verdicts[newer, column] != _GOOD:
        newer -= 1
    if older - newer - 1 > SHORT_GAP:
        return np.nan
    start = window[older, column]
    end = start if newer < 0 else window[newer, column]
    return float(start + (end - start) * (older - lag) / (older - newer))
