"""Rolling 3-sigma with linear interpolation, made causal.

A bad newest value is held provisionally, and interpolated when a good one closes a short gap. Long gaps stay empty.
An hour spoilt by a single sample takes the mean of its others. `outliers` and `frozen` decide what is bad.
"""

from typing import NamedTuple

import numpy as np

from tuyere_models.block import LAGS, State, Verdict
from tuyere_models.compiled import compiled
from tuyere_models.intake.frozen import HABITS, mark_frozen
from tuyere_models.intake.means import Means
from tuyere_models.intake.outliers import (
    FACTS,
    FINAL,
    GAP,
    KEPT,
    LONE,
    RANGE,
    RAW,
    REST,
    SET_POINT_NOISES,
    WINDOW,
    describe_window,
    judge,
)
from tuyere_plant.arrays import Arrays, Codes, Floats, Ints
from tuyere_plant.furnace import Furnace
from tuyere_plant.signals import CATALOGUE, Role

SHORT_GAP = 3
FEWEST_SAMPLES = 4
"""With fewer in an hour, none can be called the odd one out."""

_GOOD, _FROZEN, _STOPPED = int(Verdict.GOOD), int(Verdict.FROZEN), int(State.STOPPED)


class Cleaned(NamedTuple):
    """As in `Block`."""

    raw: Floats
    clean: Floats
    verdict: Codes
    newest: Floats


class Cleaner:
    def __init__(self, furnace: Furnace, memory: Arrays | None = None) -> None:
        tags = furnace.process_tags
        signals = [*(tag.signal for tag in tags), CATALOGUE["gur"]]
        self._floors = np.array([signal.noise if signal else 0.0 for signal in signals])
        is_control = [*(tag.role is Role.CONTROL for tag in tags), False]
        self._controls = np.where(is_control, np.where(self._floors, SET_POINT_NOISES * self._floors, np.inf), 0.0)
        gases = [furnace.signal_columns.get(f"top_gas_{gas}", -1) for gas in ("co", "co2", "h2")]
        # GUR shares the verdict of the tags that it comes from: CO and CO2, or else the plant's own figure.
        self._gases = np.array(gases if min(gases[:2]) >= 0 else [furnace.signal_columns["gur"]] * 2 + gases[2:])
        self.memory = memory or {
            "past": np.full((3, len(signals), WINDOW), np.nan),
            "verdicts": np.full((len(signals), WINDOW), Verdict.MISSING, np.int8),
            "facts": np.full((FACTS, len(signals)), np.nan),
            "habits": np.zeros((HABITS, len(signals))),
        }

    def clean(self, means: Means, lags: Ints, states: Codes) -> Cleaned:
        """Takes hours as `Closings` orders them, and the state of each one that closed."""
        hours, width, memory = len(states), len(self._floors), self.memory
        view = (hours, LAGS, width)
        cleaned = Cleaned(np.empty(view), np.empty(view), np.empty(view, np.int8), np.empty((hours, width)))
        past = np.concatenate([memory["past"], np.empty((3, width, hours))], axis=2)
        verdicts = np.concatenate([memory["verdicts"], np.empty((width, hours), np.int8)], axis=1)
        facts, habits, spare = memory["facts"], memory["habits"], np.empty((FACTS, width))
        tags = (self._floors, self._controls, self._gases)
        _clean(means, lags, states, *tags, past, verdicts, facts, habits, spare, cleaned)
        memory["past"], memory["verdicts"] = past[:, :, hours:].copy(), verdicts[:, hours:].copy()
        return cleaned


@compiled
def _clean(
    means: Means,
    lags: Ints,
    states: Codes,
    floors: Floats,
    controls: Floats,
    gases: Ints,
    past: Floats,
    verdicts: Codes,
    newest_facts: Floats,
    habits: Floats,
    spare_facts: Floats,
    cleaned: Cleaned,
) -> None:
    """`past` and `verdicts` hold the window and then room for the new hours. A corrected hour is judged afresh."""
    mean, last_samples, checks, counts, extremes = means
    raw, clean, verdict, newest = cleaned
    hour = 0
    for event in range(len(lags)):
        lag = lags[event]
        at, facts = WINDOW + hour - lag, spare_facts if lag > 1 else newest_facts
        for tag in range(len(floors)):
            if not (lag and verdicts[tag, at] == _FROZEN and mean[event, tag] == past[RAW, tag, at]):
                past[RAW, tag, at] = past[KEPT, tag, at] = mean[event, tag]
                verdicts[tag, at] = checks[event, tag]
        if not lag:
            judge(past, verdicts, at - 1, at, controls, gases, facts)
        for tag in range(len(floors)):
            facts[FINAL, tag] = last_samples[event, tag]
            _describe_samples(past, tag, at, counts[event, tag], extremes, event, facts)
            describe_window(past, tag, at, hour, floors[tag], facts)
        judge(past, verdicts, at, at + (lag > 1), controls, gases, facts)
        if not lag:
            if states[hour] != _STOPPED:
                mark_frozen(
                    past, verdicts, at, states[hour], last_samples[event], counts[event], controls, gases, habits
                )
            for tag in range(len(floors)):
                _publish(past, verdicts, tag, at, raw, clean, verdict)
                kept, final = past[KEPT, tag, at], facts[FINAL, tag]
                sound = verdicts[tag, at] == _GOOD or (kept == kept and final != facts[LONE, tag])
                newest[hour, tag] = final if sound else kept
            hour += 1


@compiled
def _describe_samples(past: Floats, tag: int, at: int, count: float, extremes: Floats, row: int, facts: Floats) -> None:
    low, high, mean = extremes[row, tag, 0], extremes[row, tag, 3], past[RAW, tag, at]
    below, above = low - extremes[row, tag, 1], high - extremes[row, tag, 2]
    past[RANGE, tag, at] = high - low if count > 1 else 0.0
    facts[LONE, tag], facts[GAP, tag], facts[REST, tag] = mean, 0.0, mean
    if count >= FEWEST_SAMPLES:
        facts[LONE, tag], facts[GAP, tag] = (high, above) if above > -below else (low, below)
        facts[REST, tag] = (mean * count - facts[LONE, tag]) / (count - 1)


@compiled
def _publish(past: Floats, verdicts: Codes, tag: int, at: int, raw: Floats, clean: Floats, verdict: Codes) -> None:
    """One tag's recent hours as they stand when the hour `at` closes, with short gaps filled."""
    row = at - WINDOW
    for lag in range(LAGS):
        hour = older = newer = at - lag
        while older >= hour - SHORT_GAP and np.isnan(past[KEPT, tag, older]):
            older -= 1
        while newer <= at and np.isnan(past[KEPT, tag, newer]):
            newer += 1
        value = past[KEPT, tag, older] if newer - older - 1 <= SHORT_GAP else np.nan
        if older < newer <= at:
            value += (past[KEPT, tag, newer] - value) * (hour - older) / (newer - older)
        raw[row, lag, tag], clean[row, lag, tag], verdict[row, lag, tag] = (
            past[RAW, tag, hour],
            value,
            verdicts[tag, hour],
        )
