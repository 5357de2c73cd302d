"""The lab results and material grades that were known as each hour closed.

A result is named by its tag and sample time, so a corrected one replaces it and a null withdraws it.
"""

import numpy as np

from tuyere_models.block import ASSAYS
from tuyere_models.compiled import compiled
from tuyere_models.intake.samples import IMPLAUSIBLE, Samples
from tuyere_plant.arrays import Floats, Ints
from tuyere_plant.clock import HOUR


def by_tag_and_time(samples: Samples) -> Samples:
    return samples.where(np.lexsort((samples.stamp, samples.column)))


def known_assays(samples: Samples, tag_count: int, ends: Ints, rows: Ints) -> tuple[Floats, Floats]:
    """Values and ages in hours, as `Block` holds them. `samples` are in the order of `by_tag_and_time`."""
    values, ages = np.full((2, len(ends), tag_count, ASSAYS), np.nan)
    if tag_count:
        starts = np.searchsorted(samples.column, np.arange(tag_count + 1))
        _look_back(samples.stamp, samples.value, samples.row, starts, ends, rows, values, ages)
    return values, ages


def still_needed(samples: Samples, end: int) -> Samples:
    """Drops replaced results, and those too old to come into view even if as many again were withdrawn."""
    replaced = np.zeros(len(samples.stamp), bool)
    replaced[:-1] = (samples.stamp[:-1] == samples.stamp[1:]) & (samples.column[:-1] == samples.column[1:])
    samples = samples.where(~replaced & (samples.value < IMPLAUSIBLE))
    past = np.cumsum(samples.stamp <= end)
    last_of_tag = np.searchsorted(samples.column, samples.column, side="right") - 1
    return samples.where(np.flatnonzero(past[last_of_tag] - past < 2 * ASSAYS))


@compiled
def _look_back(
    stamps: Ints, results: Floats, sample_rows: Ints, starts: Ints, ends: Ints, rows: Ints, values: Floats, ages: Floats
) -> None:
    for tag in range(len(starts) - 1):
        stop = starts[tag]
        for hour in range(len(ends)):
            while stop < starts[tag + 1] and stamps[stop] <= ends[hour]:
                stop += 1
            found, taken = 0, ends[hour] + 1
            for at in range(stop - 1, starts[tag] - 1, -1):
                if sample_rows[at] > rows[hour] or stamps[at] >= taken:
                    continue
                taken = stamps[at]
                if results[at] < IMPLAUSIBLE:
                    values[hour, tag, found], ages[hour, tag, found] = results[at], (ends[hour] - taken) / HOUR
                    found += 1
                    if found == ASSAYS:
                        break
