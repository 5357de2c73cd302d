"""Local stamps to instants, across both clock changes."""

from dataclasses import dataclass
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from tuyere_plant.arrays import Flags, Ints
from tuyere_plant.clock import DAY
from tuyere_plant.history.times import NO_TIME, Times


@dataclass(frozen=True)
class Instants:
    time: Ints
    skipped: Flags
    """Stamped in the hour that the clocks skip in spring."""
    doubtful: Flags
    """Stamped in the hour that the clocks repeat in autumn, with nothing to say which time round."""


def to_instants(times: Times, zone: ZoneInfo, series: Ints) -> Instants:
    """`series` numbers the rows that follow one another in time: in a long table, each tag's."""
    local = ~times.absolute & (times.stamps != NO_TIME)
    wall = np.where(local, times.stamps, NO_TIME)
    first = _localise(wall, zone, summer=True)
    second = _localise(wall, zone, summer=False)
    first, second = np.minimum(first, second), np.maximum(first, second)
    time, doubtful = np.where(local, first, times.stamps), np.zeros(len(wall), dtype=bool)
    if (skipped := local & (first == NO_TIME)).any():
        # An hour that ends as the clocks go forward may be stamped 02:00, unless 03:00 names that instant too.
        moment = _localise(wall[skipped] - 1, zone, summer=False)
        fits = (moment != NO_TIME) & ~np.isin(moment + 1, time)
        time[skipped] = np.where(fits, moment + 1, NO_TIME)
    for number in np.unique(series[first != second]):
        rows = np.flatnonzero((series == number) & local)
        steps = np.sign(np.diff(wall[rows]))
        ordered = abs(steps.sum()) >= 0.6 * np.abs(steps).sum()
        rows = rows[::-1] if steps.sum() < 0 else rows
        inside = np.flatnonzero(first[rows] != second[rows])
        breaks = (np.diff(inside) > 1) | (np.abs(np.diff(wall[rows[inside]])) > DAY)
        for run in np.split(rows[inside], np.flatnonzero(breaks) + 1):
            again = _second_time_round(wall[run])
            time[run[again]] = second[run[again]]
            doubtful[run] = not (ordered and again.any())
    return Instants(time, local & (time == NO_TIME), doubtful)


def _localise(wall: Ints, zone: ZoneInfo, summer: bool) -> Ints:
    index = pd.DatetimeIndex(wall.view("datetime64[ms]"))
    aware = index.tz_localize(zone, ambiguous=np.full(len(wall), summer), nonexistent="NaT")
    return aware.tz_convert(None).to_numpy("datetime64[ms]").astype(np.int64)


def _second_time_round(wall: Ints) -> Flags:
    steps_back = np.flatnonzero(np.diff(wall) < 0)
    if len(steps_back):
        return np.arange(len(wall)) > int(steps_back[0])
    # Hourly, or sorted by local time: of each stamp's rows, the later half.
    start, stop = np.searchsorted(wall, wall), np.searchsorted(wall, wall, side="right")
    return 2 * np.arange(len(wall)) >= start + stop
