"""A history as the sensor would see it, tag by tag."""

from dataclasses import dataclass

import numpy as np

from tuyere_models.block import GUR, LAGS, Block, State, Verdict
from tuyere_models.intake.pipeline import all_hours
from tuyere_plant.arrays import Codes, Flags, Floats, Ints
from tuyere_plant.clock import HOUR
from tuyere_plant.furnace import Furnace, Tag
from tuyere_plant.history.merging import believable
from tuyere_plant.history.notes import Notes
from tuyere_plant.history.periods import usual_step
from tuyere_plant.history.unit_check import unit_faults
from tuyere_plant.readings import Readings, is_sentinel


@dataclass(frozen=True)
class Series:
    """A tag's hours, in its own unit."""

    name: str
    label: str
    unit: str
    raw: Floats
    """After the sample checks, before 3-sigma."""
    clean: Floats
    verdict: Codes
    samples: int = 0
    step: int = 0
    sentinels: int = 0
    implausible: int = 0
    is_process: bool = True

    def hours_with(self, verdict: Verdict) -> int:
        return int((self.verdict == verdict).sum())


@dataclass(frozen=True)
class Findings:
    furnace: Furnace
    notes: Notes
    unit_faults: list[str]
    span: tuple[int, int]
    end: Ints
    state: Codes
    tags: list[Series]
    gur: Series

    def spells(self, state: State) -> list[tuple[int, int]]:
        """The start and end of each stretch of hours in this state, the longest first."""
        spells = [(int(self.end[first]) - HOUR, int(self.end[stop - 1])) for first, stop in runs(self.state == state)]
        if state is State.NO_DATA:  # of a silence of months, the sensor publishes only the end
            skips = np.flatnonzero(np.diff(self.end) > HOUR)
            resumes = {int(self.end[skip + 1]) - HOUR: int(self.end[skip]) for skip in skips}
            spells = [(resumes.get(start, start), stop) for start, stop in spells]
        return sorted(spells, key=lambda spell: spell[0] - spell[1])


def runs(flags: Flags) -> list[list[int]]:
    """The first position of each run of true flags, and the one after its last."""
    edges: list[list[int]] = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()
    return edges


def examine(furnace: Furnace, readings: Readings, notes: Notes) -> Findings:
    hours = all_hours(furnace, readings)
    # Cleaning revises an hour while it is in view, so its last word is found LAGS - 1 hours later.
    rows = np.minimum(np.arange(len(hours)) + LAGS - 1, len(hours) - 1)
    lags = rows - np.arange(len(hours))
    clean, verdict = hours.clean[rows, lags], hours.verdict[rows, lags]
    tags = []
    for column, tag in enumerate(furnace.tags):
        known = ~np.isnan(readings.values[:, column])
        time, values = readings.time[known], readings.values[known, column]
        if tag.role.is_process:
            hourly = tag.to_own(hours.raw[:, 0, column]), tag.to_own(clean[:, column]), verdict[:, column]
        else:
            means = _hourly_results(tag, hours, time, values)
            hourly = means, means, np.zeros(len(hours), np.int8)
        sentinels = int(is_sentinel(values).sum())
        counts = len(values), usual_step(time), sentinels, int((~believable(tag, values)).sum()) - sentinels
        tags.append(Series(tag.name, tag.label, tag.own_unit, *hourly, *counts, tag.role.is_process))
    gur = Series("GUR", "Gas utilisation rate", "%", hours.raw[:, 0, GUR], clean[:, GUR], verdict[:, GUR])
    span = int(readings.time.min()), int(readings.time.max())
    return Findings(furnace, notes, unit_faults(furnace, readings), span, hours.end, hours.state, tags, gur)


def _hourly_results(tag: Tag, hours: Block, time: Ints, values: Floats) -> Floats:
    """The mean of the results sampled in each hour; of a result and its correction, the later."""
    time, latest = np.unique(time[::-1], return_index=True)
    values, row = values[::-1][latest], np.searchsorted(hours.end, time)
    kept = believable(tag, values) & (row < len(hours))
    kept[kept] = time[kept] > hours.end[row[kept]] - HOUR
    with np.errstate(invalid="ignore"):
        return np.bincount(row[kept], values[kept], len(hours)) / np.bincount(row[kept], minlength=len(hours))
