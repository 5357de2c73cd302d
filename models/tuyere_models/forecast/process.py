"""How each process tag has been moving, which every target may draw on."""

from dataclasses import dataclass

import numpy as np

from tuyere_models.block import Block, State, Verdict
from tuyere_models.forecast.memory import Memory
from tuyere_plant.arrays import Flags, Floats

MOVES = 5
"""Features a column."""
FROM_USUAL = 3
"""The move that is the departure from the last few days' level."""
_HALF_LIVES = (6.0, 48.0)
_FORGOTTEN_ABOVE = 5.0
"""A level this many times anything in view belongs to values that are gone."""


@dataclass(frozen=True)
class Process:
    """Columns are the process tags, then GUR."""

    blowing: Flags
    """(hours,) The furnace is not stopped."""
    measured: Flags
    """(hours, lags, columns) A live instrument gave a value, though perhaps an outlier."""
    moves: Floats
    """(hours, columns, MOVES) Changes, never levels: those drift with the campaign and do not carry forward."""
    usual: Floats
    """(hours, columns) The level over the last few days."""


def process_moves(memory: Memory, hours: Block) -> Process:
    blowing = hours.state != State.STOPPED.value
    measured = hours.verdict == Verdict.GOOD.value
    measured |= hours.verdict == Verdict.OUTLIER.value
    clean, now = hours.clean, hours.clean[:, 0]
    ceiling = _FORGOTTEN_ABOVE * np.fmax.reduce(np.abs(clean), axis=1)
    levels = memory.smooth("process", np.where(blowing[:, None], now, np.nan), _HALF_LIVES, ceiling)
    moves = np.empty((*now.shape, MOVES))
    moves[..., 0] = now - clean[:, 1]
    moves[..., 1] = clean[:, 1] - clean[:, 2]
    moves[..., 2] = now - levels[:, 0]
    moves[..., FROM_USUAL] = now - levels[:, 1]
    moves[..., 4] = np.where(hours.verdict[:, 0] == Verdict.GOOD.value, hours.newest - now, np.nan)
    return Process(blowing, measured, moves, levels[:, 1])
