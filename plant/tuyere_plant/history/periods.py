"""Makes ordinary readings, stamped when they became known, of means stamped at their start and of changes."""

from datetime import timedelta

import numpy as np

from tuyere_plant.arrays import Floats, Ints
from tuyere_plant.clock import HOUR, MINUTE, SECOND, milliseconds, rfc3339
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace, Tag
from tuyere_plant.history.merging import believable
from tuyere_plant.readings import Readings

_ON_CHANGE_PERIOD = timedelta(minutes=5)
_MOST_PERIODS = 5_000_000
_ROUND_PERIODS = np.array([seconds * SECOND for seconds in range(1, 3601) if 3600 % seconds == 0])


def usual_step(time: Ints) -> int:
    """The usual time between stamps, or 0 if there is only one."""
    steps = np.diff(np.sort(time))
    if not steps.any():
        return 0
    step = int(np.sort(steps[steps > 0])[(np.count_nonzero(steps) - 1) // 2])
    nearest = int(_ROUND_PERIODS[np.abs(_ROUND_PERIODS - step).argmin()])
    return nearest if abs(nearest - step) <= nearest / 25 else step


def stamp_at_end(furnace: Furnace, readings: Readings) -> Readings:
    """Moves each tag's stamps on by its own period."""
    columns: dict[int, list[int]] = {}
    for column in np.flatnonzero(readings.present.any(axis=0)):
        known = ~np.isnan(readings.values[:, column])
        step = usual_step(readings.time[known])
        step = step if 0 < step <= HOUR else usual_step(readings.time[readings.present[:, column]])
        period = milliseconds(furnace.history.period) if furnace.history.period else step
        if not 0 < period <= HOUR + 2 * MINUTE:
            raise InputError(
                f'cannot tell how long the means of "{furnace.tags[column].name}" are; '
                'with stamp = "start", set their period in [history], such as period = "PT1H"'
            )
        columns.setdefault(period, []).append(int(column))
    if len(columns) <= 1:
        time = readings.time + sum(columns)
        return Readings(time, time, readings.values, readings.present)
    parts = []
    for period, own in columns.items():
        present = readings.present & np.isin(np.arange(len(furnace.tags)), own)
        time = readings.time + period
        moved = Readings(time, time, np.where(present, readings.values, np.nan), present)
        parts.append(moved[np.flatnonzero(present.any(axis=1))])
    return Readings.join(parts)


def time_weighted(furnace: Furnace, changes: Readings) -> Readings:
    """Each period's mean of values that hold until the next change or `longest_hold`, to the last hour's end."""
    if not len(changes):
        return changes
    period = milliseconds(furnace.history.period or _ON_CHANGE_PERIOD)
    hold, first, last = milliseconds(furnace.history.longest_hold), int(changes.time[0]), int(changes.time[-1])
    start, stop = first - (first - furnace.hour_phase) % period, last + (furnace.hour_phase - last) % HOUR
    if (stop - start) // period > _MOST_PERIODS:
        span = " to ".join(rfc3339(time, furnace.zone) for time in (first, last))
        raise InputError(
            f"{span} is over {_MOST_PERIODS:,} periods; check those times, or lengthen period in [history]"
        )
    edges = np.arange(start, stop + 1, period)
    means = Readings.blank(edges[1:], len(furnace.tags))
    for column in np.flatnonzero(changes.present.any(axis=0)):
        rows = changes.present[:, column]
        time, values = changes.time[rows], changes.values[rows, column]
        means.values[:, column], covered = _held_means(furnace.tags[column], time, values, hold, edges)
        means.present[covered, column] = True
    return means[np.flatnonzero(means.present.any(axis=1))]


def _held_means(tag: Tag, time: Ints, values: Floats, hold: int, edges: Ints) -> tuple[Floats, Ints]:
    """The means, and the periods in which some stored value was in force."""
    expiries = (time + hold)[np.diff(time, append=edges[-1]) > hold]
    cuts = np.unique(np.concatenate([edges, time, expiries]))
    starts, lengths = cuts[:-1], np.diff(cuts)
    latest = np.searchsorted(time, starts, side="right") - 1
    held = (latest >= 0) & (starts < time[latest] + hold)
    periods, lengths, values = (starts[held] - edges[0]) // (edges[1] - edges[0]), lengths[held], values[latest[held]]
    good = believable(tag, values)
    means = np.full(len(edges) - 1, np.nan)
    means[periods] = values  # where none can be believed, the sample checks still get to see and report one
    totals = np.bincount(periods[good], lengths[good], len(means))
    weighted = np.bincount(periods[good], values[good] * (lengths[good] / totals[periods[good]]), len(means))
    return np.where(totals > 0, weighted, means), periods
