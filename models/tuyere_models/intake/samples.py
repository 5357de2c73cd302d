"""Single values of single tags, in standard units, with their limits checked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tuyere_plant.arrays import Flags, Floats, Ints
from tuyere_plant.furnace import Tag
from tuyere_plant.readings import is_sentinel

IMPLAUSIBLE = np.inf
"""Stands for a number outside its tag's limits; NaN stands for a null."""
_LARGEST = 1e15  # keeps sums of squares finite for tags that have no limits


class Samples(NamedTuple):
    stamp: Ints
    column: Ints
    value: Floats
    row: Ints
    """The reading that brought it; -1 for one from an earlier batch."""

    def where(self, chosen: Flags | Ints) -> "Samples":
        return Samples(self.stamp[chosen], self.column[chosen], self.value[chosen], self.row[chosen])

    def carried(self) -> "Samples":
        return self._replace(row=np.full_like(self.row, -1))


NO_SAMPLES = Samples(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0), np.empty(0, np.int64))


def join(parts: Sequence[Samples]) -> Samples:
    return Samples(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


class Limits:
    def __init__(self, tags: Sequence[Tag]) -> None:
        self._factor = np.array([tag.factor for tag in tags])
        self._offset = np.array([tag.offset for tag in tags])
        self._low = np.array([max(tag.plausible[0], -_LARGEST) for tag in tags])
        self._high = np.array([min(tag.plausible[1], _LARGEST) for tag in tags])

    def samples(self, stamps: Ints, values: Floats, present: Flags) -> Samples:
        """The present cells of these tags' columns, in arrival order."""
        rows, columns = np.nonzero(present)
        if not len(rows):
            return NO_SAMPLES
        with np.errstate(over="ignore"):
            standard = values * self._factor + self._offset
        standard[(standard < self._low) | (standard > self._high) | is_sentinel(values)] = IMPLAUSIBLE
        return Samples(stamps[rows], np.ascontiguousarray(columns), standard[present], np.ascontiguousarray(rows))
