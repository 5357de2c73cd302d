"""A furnace's readings in the order in which they arrived."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tuyere_plant.arrays import Flags, Floats, Ints

_SENTINELS = (-99999.0, -32768.0, -32767.0, -9999.0, -999.0, 32767.0)


def is_sentinel(values: Floats) -> Flags:
    """Numbers that historians and controllers write to mean "no value"."""
    found: Flags = np.abs(values) >= 1e30
    for sentinel in _SENTINELS:
        found |= values == sentinel
    return found


@dataclass(frozen=True)
class Readings:
    """A row for each message, a column for each of `Furnace.tags`, in the tags' own units.

    A tag can be absent from a row (`present` false), or present without a usable value (NaN): a null still says that
    the tag has reported. A row with no tag present is a closing: the wall clock ended the hour that its time names.
    """

    time: Ints
    arrival: Ints
    """When the row became known, in furnace time."""
    values: Floats
    present: Flags

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, rows: slice | Flags | Ints) -> "Readings":
        return Readings(self.time[rows], self.arrival[rows], self.values[rows], self.present[rows])

    @classmethod
    def blank(cls, times: Sequence[int] | Ints, tag_count: int) -> "Readings":
        time = np.array(times, dtype=np.int64)
        shape = (len(time), tag_count)
        return cls(time, time.copy(), np.full(shape, np.nan), np.zeros(shape, dtype=bool))

    @classmethod
    def join(cls, parts: Sequence["Readings"]) -> "Readings":
        return cls(
            np.concatenate([part.time for part in parts]),
            np.concatenate([part.arrival for part in parts]),
            np.concatenate([part.values for part in parts]),
            np.concatenate([part.present for part in parts]),
        )

    def split(self, moment: int) -> tuple["Readings", "Readings"]:
        """What arrived before `moment`, and the rest."""
        cut = int(np.searchsorted(self.arrival, moment))
        return self[:cut], self[cut:]
