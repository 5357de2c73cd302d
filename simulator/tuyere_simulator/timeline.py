"""A campaign's sampling grid, and the random processes drawn on it."""

import math
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from tuyere_plant.arrays import Floats, Ints
from tuyere_plant.clock import HOUR


@dataclass(frozen=True)
class Episode:
    """An event or an instrument fault, over the samples `rows`."""

    kind: str
    rows: slice
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Timeline:
    start: int
    hours: int
    per_hour: int

    def __len__(self) -> int:
        return self.hours * self.per_hour

    @property
    def times(self) -> Ints:
        """Each sample is stamped at the end of its period."""
        return self.start + np.arange(1, len(self) + 1) * (HOUR // self.per_hour)

    def samples(self, hours: float) -> int:
        return max(1, round(hours * self.per_hour))

    def lag(self, values: Floats, hours: float, before: float) -> Floats:
        """A first-order response to `values` with a time constant of `hours`, carrying on from `before`."""
        share = 1 - math.exp(-1 / (hours * self.per_hour))
        levels = accumulate(values.tolist(), lambda level, value: level + share * (value - level), initial=before)
        return np.fromiter(levels, float, len(values) + 1)[1:]

    def drift(self, random: np.random.Generator, hours: float) -> Floats:
        """A stationary wander of unit spread that forgets in `hours`."""
        kept = math.exp(-1 / (hours * self.per_hour))
        shocks = random.standard_normal(len(self)) * math.sqrt((1 + kept) / (1 - kept))
        return self.lag(shocks, hours, random.standard_normal())

    def steps(self, random: np.random.Generator, every_hours: float, kept: float) -> Floats:
        """A level of unit spread that jumps at random times, keeping the share `kept` of its last value."""
        jumps = np.cumsum(random.random(len(self)) < 1 / (every_hours * self.per_hour))
        shocks = random.standard_normal(jumps[-1] + 1).tolist()
        levels = accumulate(shocks, lambda level, shock: kept * level + math.sqrt(1 - kept**2) * shock)
        return np.fromiter(levels, float)[jumps]

    def spans(self, random: np.random.Generator, every_hours: float, lasting: tuple[float, float]) -> list[slice]:
        """Random stretches, `lasting` between two numbers of hours. The first two days are left quiet."""
        starts = np.flatnonzero(random.random(len(self)) < 1 / (every_hours * self.per_hour))
        return [
            slice(start, min(len(self), start + self.samples(random.uniform(*lasting))))
            for start in starts[starts >= self.samples(48)].tolist()
        ]
