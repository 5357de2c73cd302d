"""Hourly means of the process samples that pass their checks, and GUR from the top gas.

A sample of CO, CO2 and H2 is the analyser's fault if CO + CO2 is off, or if all three repeat the sample before. GUR is
the mean of the good samples' ratios; where CO and CO2 never share a stamp, it is the ratio of their means.
"""

from typing import NamedTuple

import numpy as np

from tuyere_models.block import GUR, Verdict
from tuyere_models.compiled import compiled
from tuyere_models.intake.samples import IMPLAUSIBLE, Samples
from tuyere_plant.arrays import Codes, Floats, Ints
from tuyere_plant.clock import HOUR
from tuyere_plant.furnace import Furnace
from tuyere_plant.signals import CATALOGUE, GAS_SUM_LIMITS

_GUR_LIMITS = (CATALOGUE["gur"].low, CATALOGUE["gur"].high)
_DILUTED = 0.85
_MISSING, _IMPLAUSIBLE, _ANALYSER = int(Verdict.MISSING), int(Verdict.IMPLAUSIBLE), int(Verdict.ANALYSER)


class Means(NamedTuple):
    """A row for each hour, a column for each process tag and then GUR."""

    mean: Floats
    newest: Floats
    verdict: Codes
    samples: Floats
    extremes: Floats
    """(hours, columns, 4) The two lowest and the two highest good samples, in rising order."""


def hourly_means(furnace: Furnace, samples: Samples, ends: Ints, rows: Ints) -> Means:
    """`samples` are sorted by stamp, then arrival. Each hour sees those that had arrived by its entry in `rows`."""
    width = len(furnace.process_tags) + 1
    shape = (len(ends), width + 1)  # the spare column, always NaN, stands in for gases that the furnace lacks
    co, co2, h2, reported = (
        furnace.signal_columns.get(name, width) for name in ("top_gas_co", "top_gas_co2", "top_gas_h2", "gur")
    )
    total, count, newest = np.zeros(shape), np.zeros(shape), np.full(shape, np.nan)
    verdict = np.full(shape, _MISSING, np.int8)
    bounds = np.searchsorted(samples.stamp, ends[:, None] - np.array([2 * HOUR, HOUR, 0]), side="right")
    extremes = np.full((*shape, 4), (np.inf, np.inf, -np.inf, -np.inf))
    sample = np.full(width + 1, np.nan)
    periodic = furnace.history.sampling == "periodic"  # values stored on change repeat whenever they are steady
    _accumulate(*samples, bounds, rows, co, co2, h2, periodic, sample, total, count, newest, extremes, verdict)
    with np.errstate(invalid="ignore"):
        mean = total / count
    gur = width - 1
    for hour in np.flatnonzero(count[:, gur] == 0):
        if _is_top_gas(mean[hour, co], mean[hour, co2]):
            mean[hour, gur] = newest[hour, gur] = 100 * mean[hour, co2] / (mean[hour, co] + mean[hour, co2])
        else:
            mean[hour, gur], newest[hour, gur] = mean[hour, reported], newest[hour, reported]
            verdict[hour, gur] = verdict[hour, [gur, co, co2, reported]].max()
    verdict[~np.isnan(mean)] = Verdict.GOOD
    return Means(*(np.ascontiguousarray(array[:, :GUR]) for array in (mean, newest, verdict, count, extremes)))


@compiled
def _is_top_gas(co: float, co2: float) -> bool:
    both = co + co2
    return GAS_SUM_LIMITS[0] <= both <= GAS_SUM_LIMITS[1] and _GUR_LIMITS[0] <= 100 * co2 / both <= _GUR_LIMITS[1]


@compiled
def _accumulate(
    stamps: Ints,
    columns: Ints,
    values: Floats,
    sample_rows: Ints,
    bounds: Ints,
    rows: Ints,
    co: int,
    co2: int,
    h2: int,
    periodic: bool,
    sample: Floats,
    total: Floats,
    count: Floats,
    newest: Floats,
    extremes: Floats,
    verdict: Codes,
) -> None:
    gur = len(sample) - 2
    for hour in range(len(rows)):
        last_gas = (np.nan, np.nan, np.nan)
        # The hour before is read only to learn what the analyser last showed.
        for at in range(bounds[hour, 0], bounds[hour, 2]):
            if sample_rows[at] <= rows[hour]:
                sample[columns[at]] = values[at]
            if at + 1 < bounds[hour, 2] and stamps[at + 1] == stamps[at]:
                continue
            gas, faulty = (sample[co], sample[co2], sample[h2]), False
            if gas[0] < IMPLAUSIBLE and gas[1] < IMPLAUSIBLE:
                faulty = (periodic and gas == last_gas) or not _is_top_gas(gas[0], gas[1])
                sample[gur], last_gas = 100 * gas[1] / (gas[0] + gas[1]), gas
            elif gas[0] == IMPLAUSIBLE or gas[1] == IMPLAUSIBLE:
                # One bad number costs the other gases nothing, unless they fell with it.
                other = 1 if gas[0] == IMPLAUSIBLE else 0
                faulty = gas[0] == gas[1] or gas[other] < _DILUTED * last_gas[other]
            for column in range(gur + 1):
                value, sample[column] = sample[column], np.nan
                if at < bounds[hour, 1] or np.isnan(value):
                    continue
                if value == IMPLAUSIBLE:
                    verdict[hour, column] = _IMPLAUSIBLE
                elif faulty and column in (co, co2, h2, gur):
                    verdict[hour, column] = _ANALYSER
                else:
                    total[hour, column] += value
                    count[hour, column] += 1
                    newest[hour, column] = value
                    lowest, highest = extremes[hour, column, 0], extremes[hour, column, 3]
                    extremes[hour, column, 0] = min(lowest, value)
                    extremes[hour, column, 1] = min(extremes[hour, column, 1], max(lowest, value))
                    extremes[hour, column, 2] = max(extremes[hour, column, 2], min(highest, value))
                    extremes[hour, column, 3] = max(highest, value)
