"""A history laid out for fitting: each target's situations beside what followed them."""

from dataclasses import dataclass, fields

import numpy as np

from tuyere_models.block import Block
from tuyere_models.forecast.fitted import Fitted
from tuyere_models.forecast.memory import Memory
from tuyere_models.forecast.observer import Observer
from tuyere_models.forecast.outcomes import RECALL, settle
from tuyere_models.forecast.target import Situation, Target
from tuyere_plant.arrays import Arrays, Floats, Ints
from tuyere_plant.furnace import Furnace

_HOURS_AT_ONCE = 2048
_MOST_ROWS = 17_520
"""Two years: an older campaign says little, and costs time."""
_INFLUENCE_ROWS = 500


@dataclass(frozen=True)
class Examples:
    target: Target
    fitted: Fitted
    situation: Situation
    departures: Floats
    """(hours, horizons) What was measured, less the level."""
    known_at: Floats
    """(hours,) The row at which all of an hour's departures were known; NaN if it is no example."""

    def rows(self, before: int) -> Ints:
        """The examples that were complete in the first `before` hours."""
        return np.flatnonzero(self.known_at < before)[-_MOST_ROWS:]

    def fit(self, before: int, network: bool = True) -> Arrays:
        rows = self.rows(before)
        weights = self.fitted.fit(_select(self.situation, rows), self.departures[rows], network)
        sample = _select(self.situation, rows[:: 1 + len(rows) // _INFLUENCE_ROWS])
        return weights | {"influence": self.fitted.influence(weights, sample)}

    def error(self, weights: Arrays, rows: Ints) -> float:
        """The fitted members' mean absolute error."""
        members = self.fitted.predict(weights, _select(self.situation, rows))
        return float(np.abs(members.linear + members.trees - self.departures[rows]).mean())


def examples(furnace: Furnace, hours: Block) -> tuple[list[Examples], Floats]:
    """For each target, and `Observation.levels`. `hours` is not empty."""
    observer = Observer(furnace, Memory({}))
    seen = [observer.observe(hours[start : start + _HOURS_AT_ONCE]) for start in range(0, len(hours), _HOURS_AT_ONCE)]
    found = []
    for index, (target, inputs) in enumerate(zip(observer.targets, observer.inputs, strict=True)):
        situation = _join([part.situations[index] for part in seen])
        outcomes = settle(Memory({}), situation.known, target.horizons)
        departures = outcomes.actual[RECALL:] - situation.level[:, None]
        known_at = np.arange(len(hours)) + outcomes.wait[RECALL:].max(axis=1)
        known_at[np.isnan(situation.level)] = np.nan
        found.append(Examples(target, Fitted(furnace, target, inputs), situation, departures, known_at))
    return found, np.concatenate([part.levels for part in seen])


def _select(situation: Situation, rows: Ints) -> Situation:
    return Situation(*(getattr(situation, field.name)[rows] for field in fields(Situation)))


def _join(parts: list[Situation]) -> Situation:
    return Situation(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Situation)))
