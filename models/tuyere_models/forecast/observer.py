"""Turns closed hours into each target's situation. The sensor and training both look through it."""

from dataclasses import dataclass

import numpy as np

from tuyere_models.block import GUR, Block
from tuyere_models.forecast.assays import LEVEL, checked_assays
from tuyere_models.forecast.gur import GurView
from tuyere_models.forecast.lab import LabView
from tuyere_models.forecast.memory import Memory
from tuyere_models.forecast.process import process_moves
from tuyere_models.forecast.target import Situation, targets
from tuyere_plant.arrays import Floats
from tuyere_plant.furnace import Furnace

_ANALYSIS_MISSING_AFTER_HOURS = 96


@dataclass(frozen=True)
class Observation:
    situations: list[Situation]
    """One for each target."""
    levels: Floats
    """(hours, tags) Where each tag stands, NaN if it is missing or the furnace is stopped."""
    usual: Floats
    """(tags,) Where each has stood over the days up to the last hour."""


class Observer:
    def __init__(self, furnace: Furnace, memory: Memory) -> None:
        self._furnace, self._memory = furnace, memory
        self.targets = targets(furnace)
        self._gur = GurView(furnace, self.targets[0], memory.part("gur"))
        self._labs = [LabView(furnace, target, memory.part(target.key)) for target in self.targets[1:]]
        self.inputs = [self._gur.inputs, *(lab.inputs for lab in self._labs)]

    def observe(self, hours: Block) -> Observation:
        process, assays = process_moves(self._memory, hours), checked_assays(self._furnace, hours)
        situations = [self._gur.situation(hours, process)]
        situations += [lab.situation(hours, process, assays) for lab in self._labs]
        levels = np.concatenate([hours.clean[:, 0, :GUR], assays.means[:, :, LEVEL]], axis=1)
        live = [process.measured[:, 0, :GUR], hours.assay_age[:, :, 0] < _ANALYSIS_MISSING_AFTER_HOURS]
        heard = np.concatenate(live, axis=1)
        usual = np.concatenate([process.usual[-1, :GUR], assays.means[-1, :, -1]])
        return Observation(situations, np.where(heard & process.blowing[:, None], levels, np.nan), usual)
