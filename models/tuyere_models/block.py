"""Closed hours, each with the past as it was known when that hour closed: all that a model may see."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntEnum

import numpy as np

from tuyere_plant.arrays import Arrays, Codes, Flags, Floats, Ints

LAGS = 13
"""Hours of process values in view, the hour itself included. A late reading corrects any of them."""
ASSAYS = 64
"""Results in view for each lab or material tag."""
GUR = -1
"""The column that follows the process tags."""


class State(IntEnum):
    RUNNING = 0
    REDUCED = 1
    STOPPED = 2
    RESTARTING = 3
    NO_DATA = 4


UNSTEADY = {
    State.STOPPED: "the furnace is stopped",
    State.RESTARTING: "the furnace is restarting",
    State.REDUCED: "the furnace is on reduced blast",
}
"""The reason that estimates and advice give in each of these states."""


class Verdict(IntEnum):
    """Why a cleaned value is, or is not, the measured one."""

    GOOD = 0
    MISSING = 1
    IMPLAUSIBLE = 2
    ANALYSER = 3
    OUTLIER = 4
    FROZEN = 5


@dataclass(frozen=True)
class Block:
    """Consecutive hours, in standard units. A live hour is a block of one.

    Process columns are `Furnace.process_tags` and then GUR. Lag 0 is the hour itself. Analysis columns are
    `Furnace.analysis_tags`, with the most recently sampled result first.
    """

    end: Ints
    """(hours,) The instant at which each hour ends."""
    state: Codes
    """(hours,) A `State`."""
    raw: Floats
    """(hours, LAGS, process columns) The mean of the samples that passed their checks, else NaN."""
    clean: Floats
    """Like `raw`, after 3-sigma: a bad value is held while it is newest, then interpolated; long gaps are NaN."""
    verdict: Codes
    """Like `raw`: a `Verdict`."""
    newest: Floats
    """(hours, process columns) The hour's last sample that passed its checks, else NaN."""
    assay: Floats
    """(hours, analysis columns, ASSAYS) Plausible results that have arrived, padded with NaN."""
    assay_age: Floats
    """Like `assay`: hours from the sample to `end`, so that [0, 1) is the hour itself."""

    def __len__(self) -> int:
        return len(self.end)

    def __getitem__(self, hours: slice | Flags | Ints) -> "Block":
        return Block(**{name: array[hours] for name, array in self.arrays().items()})

    def arrays(self) -> Arrays:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def join(cls, parts: Sequence["Block"]) -> "Block":
        return cls(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in parts[0].arrays()})
