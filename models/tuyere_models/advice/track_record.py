"""What earlier nights advised, and whether the moves that were made paid.

Advised moves are made for our reasons, not the furnace's, so they test the model where history could mislead it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

import numpy as np

from tuyere_models.advice.layout import Layout
from tuyere_models.advice.recommendation import Recommendation
from tuyere_plant.arrays import Floats
from tuyere_plant.furnace import Furnace

_FOLLOWED = 0.5  # of the advised move, by the next night
_ODDS = 10.0
_LEAST_NIGHTS = 3


@dataclass(frozen=True)
class TrackRecord:
    moves: int
    """Advised moves that the plant made."""
    promised: float
    realised: float
    """Summed gains of those moves, from each night to the next."""
    failing: bool
    """Whether the outcomes are `_ODDS` times likelier if the moves did nothing than if they did as promised."""


def track_record(layout: Layout, nights: Sequence[Recommendation]) -> TrackRecord:
    """`nights` is oldest first and ends with tonight, of which the level and current settings count."""
    pairs = [
        (_promise_taken_up(night, after), layout.sense * (after.level - night.level))
        for night, after in pairwise(nights)
        if night.level is not None and after.level is not None
        if night.objective == after.objective == layout.objective and _apart(night, after) < timedelta(hours=36)
    ]
    if len(pairs) < _LEAST_NIGHTS:
        return TrackRecord(0, 0.0, 0.0, failing=False)
    promised, realised = np.array(pairs).T
    if_useless, if_true = realised @ realised, (realised - promised) @ (realised - promised)
    # A likelihood ratio with the night-to-night scatter unknown: (if_true / if_useless) ** (nights / 2).
    failing = if_true > if_useless * _ODDS ** (2 / len(pairs))
    made = promised > 0
    return TrackRecord(int(made.sum()), float(promised.sum()), float(realised[made].sum()), bool(failing))


def recent_directions(furnace: Furnace, layout: Layout, earlier: Sequence[Recommendation]) -> Floats:
    """The sign of each free control's latest advised move, within the nights that forbid a reversal."""
    directions = np.zeros(len(layout.free))
    for night in earlier[max(0, len(earlier) - furnace.advice.no_reversal_nights) :]:
        moves = _advised_moves(night)
        for place, column in enumerate(layout.free):
            directions[place] = np.sign(moves.get(furnace.tags[column].name, 0)) or directions[place]
    return directions


def _advised_moves(night: Recommendation) -> dict[str, float]:
    return {
        name: setting.advised - setting.current
        for name, setting in night.settings.items()
        if not setting.derived and setting.advised is not None and setting.current is not None
        if setting.advised != setting.current
    }


def _promise_taken_up(night: Recommendation, after: Recommendation) -> float:
    """The promised gain times the share of the move that had been made by the next night."""
    if night.verdict != "move" or night.best_gain is None:
        return 0.0
    shares, weights = [], []
    for name, move in _advised_moves(night).items():
        before, now = night.settings[name].current, after.settings[name].current if name in after.settings else None
        if before and now is not None:
            shares.append(np.clip((now - before) / move, -1, 1.5))
            weights.append(abs(move / before))
    share = float(np.average(shares, weights=weights)) if shares else 0.0
    return night.best_gain.value * min(share, 1.0) if share >= _FOLLOWED else 0.0


def _apart(night: Recommendation, after: Recommendation) -> timedelta:
    return datetime.fromisoformat(after.time) - datetime.fromisoformat(night.time)
