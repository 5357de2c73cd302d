"""Furnace time: which hour a reading belongs to, and which reading closes each hour.

Hours are numbered from 1970 on the furnace's own clock, and hour h covers (end of h - 1, end of h]. An hour closes when
every process tag heard in the hour before has reported at or after its end, or when any process reading is stamped a
grace period past it. Only stamps move this clock, so a backlog closes the same hours as a live feed.
"""

from typing import NamedTuple

import numpy as np

from tuyere_models.block import LAGS
from tuyere_models.compiled import compiled
from tuyere_plant.arrays import Arrays, Flags, Ints, any_in_row
from tuyere_plant.clock import DAY, HOUR, MINUTE, milliseconds
from tuyere_plant.furnace import Furnace
from tuyere_plant.readings import Readings

SNAP = 2 * MINUTE
"""In an hourly feed, a stamp this close to the hour is that hour."""
HOURLY_STEP = 45 * MINUTE
"""A feed is hourly after two steps at least this long."""
JUMP = 6 * HOUR
"""A stamp further ahead than this waits for a second one."""
FALSE_START = 30 * DAY
"""A lone first stamp gives way to one this much earlier."""
LONGEST_GAP = 92 * 24
"""The most hours that one reading closes. Of a longer silence, only the end is published."""

NEVER = -(2**60)
_OPEN, _NEWEST, _STEPS, _LONG_STEPS, _DOUBTED = range(5)
_LATEST, _LAST_HOUR, _HOUR_BEFORE, _IN_DOUBT = range(4)


class Closings(NamedTuple):
    """Hours to be averaged, in order: each hour that closed, after any earlier hours that late readings changed."""

    hour: Ints
    row: Ints
    """The last reading that had arrived."""
    lag: Ints
    """Zero for the hour that closed; else how many hours before it the corrected one lies."""


class Clock:
    def __init__(self, furnace: Furnace, memory: Arrays | None = None) -> None:
        self._phase = furnace.hour_phase
        self._grace = milliseconds(furnace.grace)
        self._tag_count = len(furnace.process_tags)
        self.memory = memory or {
            "dial": np.array([NEVER, NEVER, 0, 1, NEVER]),
            "heard": np.full((4, self._tag_count), NEVER),
            "corrected": np.empty(0, np.int64),
        }

    @property
    def newest(self) -> int | None:
        """The newest process stamp that is believed."""
        newest = int(self.memory["dial"][_NEWEST])
        return None if newest == NEVER else newest

    @property
    def open_hour(self) -> int:
        return int(self.memory["dial"][_OPEN])

    @property
    def open_end(self) -> int | None:
        """The end of the open hour, if it has readings."""
        if self.newest is None or self.hour_of(np.array(self.newest)) < self.open_hour:
            return None
        return self.open_hour * HOUR + self._phase

    def hour_of(self, times: Ints) -> Ints:
        return -((self._phase - times) // HOUR)

    def nearest_hour(self, times: Ints) -> Ints:
        return self.hour_of(times - HOUR // 2)

    def end_of(self, hours: Ints) -> Ints:
        return hours * HOUR + self._phase

    def undecided(self, readings: Readings) -> bool:
        """Whether a feed's very first stamp, just off the hour, still waits for another to show if it is hourly."""
        if self.newest is not None or not readings.present.any(axis=1).all():
            return False
        times = readings.time[readings.present[:, : self._tag_count].any(axis=1)]
        if not len(times):
            return False
        hour_end = _nearest_end(times[0], self._phase)
        return bool(times[0] != hour_end and (np.abs(times - hour_end) <= SNAP).all())

    def advance(self, readings: Readings) -> tuple[Ints, Closings]:
        """Each row's stamp for its process values, and the hours that these rows close or correct."""
        process = np.ascontiguousarray(readings.present[:, : self._tag_count])
        stamps = readings.time.copy()
        before, after = np.empty_like(stamps), np.empty_like(stamps)
        has_process, closing = any_in_row(process), ~any_in_row(readings.present)
        if self.newest is None:
            self._judge_first_stamp(stamps[has_process & (np.cumsum(closing) == 0)])
        dial, heard = self.memory["dial"], self.memory["heard"]
        _advance(dial, heard, self._phase, self._grace, process, has_process, closing, stamps, before, after)

        counts = np.minimum(after - before, LONGEST_GAP)
        rows = np.repeat(np.arange(len(stamps)), counts)
        to_go = np.cumsum(counts)[rows] - np.arange(len(rows))
        hours = np.where(to_go == counts[rows], before[rows], after[rows] - to_go)
        own_hours = self.hour_of(stamps)
        late = np.flatnonzero(has_process & (own_hours < before) & (own_hours > before - LAGS))
        if not len(late) and not len(self.memory["corrected"]):
            return stamps, Closings(hours, rows, np.zeros_like(rows))
        return stamps, self._with_corrections(hours, rows, own_hours[late], late)

    def _judge_first_stamp(self, times: Ints) -> None:
        if len(times) and times[0] != (hour_end := _nearest_end(times[0], self._phase)):
            later = times[np.abs(times - hour_end) > SNAP]
            if not len(later) or abs(later[0] - times[0]) >= HOURLY_STEP:
                self.memory["dial"][_LONG_STEPS] = 2

    def _with_corrections(self, hours: Ints, rows: Ints, late_hours: Ints, late_rows: Ints) -> Closings:
        """A correction is applied when the next hour closes, so it does not matter how readings were batched."""
        waiting = self.memory["corrected"]
        late_hours = np.concatenate([waiting, late_hours])
        closing = np.concatenate([np.zeros_like(waiting), np.searchsorted(rows, late_rows)])
        due = closing < len(rows)
        self.memory["corrected"] = np.unique(late_hours[~due])
        lags = hours[closing[due]] - late_hours[due]
        corrections = (closing[due] * LAGS + LAGS - 1 - lags)[(lags > 0) & (lags < LAGS)]
        order = np.union1d(np.arange(len(rows)) * LAGS + LAGS - 1, corrections)
        closing, lags = order // LAGS, LAGS - 1 - order % LAGS
        return Closings(hours[closing] - lags, rows[closing], lags)


@compiled
def _nearest_end(time: int, phase: int) -> int:
    return (time - phase + HOUR // 2) // HOUR * HOUR + phase


@compiled
def _advance(
    dial: Ints,
    heard: Ints,
    phase: int,
    grace: int,
    process: Flags,
    has_process: Flags,
    closing: Flags,
    stamps: Ints,
    before: Ints,
    after: Ints,
) -> None:
    for row in range(len(stamps)):
        stamp = stamps[row]
        if has_process[row]:
            stamps[row] = stamp = _snapped(dial, stamp, phase)
            if dial[_NEWEST] == NEVER or (dial[_STEPS] == 0 and dial[_NEWEST] - stamp > FALSE_START):
                dial[_OPEN], dial[_NEWEST] = -((phase - stamp) // HOUR), stamp
                for tag in range(heard.shape[1]):
                    heard[_LATEST, tag] = heard[_LAST_HOUR, tag] = NEVER
        before[row] = dial[_OPEN]
        if closing[row] and stamp == dial[_OPEN] * HOUR + phase:
            dial[_OPEN] += 1
        elif has_process[row] and _believed(dial, heard, process[row], stamp, phase):
            for tag in range(heard.shape[1]):
                if process[row, tag]:
                    _hear(heard, tag, stamp, phase)
            while _is_over(dial, heard, phase, grace):
                dial[_OPEN] += 1
        after[row] = dial[_OPEN]


@compiled
def _snapped(dial: Ints, stamp: int, phase: int) -> int:
    hour_end = _nearest_end(stamp, phase)
    long_step = dial[_NEWEST] != NEVER and stamp - dial[_NEWEST] >= HOURLY_STEP
    hourly = dial[_LONG_STEPS] + long_step >= 2
    return hour_end if hourly and abs(stamp - hour_end) <= SNAP else stamp


@compiled
def _believed(dial: Ints, heard: Ints, tags: Flags, stamp: int, phase: int) -> bool:
    """Moves the newest stamp on, unless this one is an unconfirmed jump."""
    step = stamp - dial[_NEWEST]
    if step <= 0:
        return True
    if step > JUMP:
        doubted = dial[_DOUBTED]
        confirmed = doubted != NEVER and 0 < stamp - doubted <= FALSE_START
        for tag in range(len(tags)):
            if not confirmed and tags[tag]:
                heard[_IN_DOUBT, tag] = stamp
            elif confirmed and heard[_IN_DOUBT, tag] == doubted:
                _hear(heard, tag, doubted, phase)
        if not confirmed:
            dial[_DOUBTED] = stamp
            return False
        step = stamp - doubted
    dial[_NEWEST], dial[_DOUBTED] = stamp, NEVER
    dial[_STEPS] += 1
    dial[_LONG_STEPS] = min(dial[_LONG_STEPS] + 1, 2) if step >= HOURLY_STEP else 0
    return True


@compiled
def _hear(heard: Ints, tag: int, stamp: int, phase: int) -> None:
    hour = -((phase - stamp) // HOUR)
    heard[_LATEST, tag] = max(heard[_LATEST, tag], stamp)
    if hour > heard[_LAST_HOUR, tag]:
        heard[_HOUR_BEFORE, tag], heard[_LAST_HOUR, tag] = heard[_LAST_HOUR, tag], hour
    elif heard[_HOUR_BEFORE, tag] < hour < heard[_LAST_HOUR, tag]:
        heard[_HOUR_BEFORE, tag] = hour


@compiled
def _is_over(dial: Ints, heard: Ints, phase: int, grace: int) -> bool:
    end, hour_before = dial[_OPEN] * HOUR + phase, dial[_OPEN] - 1
    if dial[_NEWEST] >= end + grace:
        return True
    expected = awaited = silent = 0
    for tag in range(heard.shape[1]):
        was_heard = heard[_LAST_HOUR, tag] == hour_before or heard[_HOUR_BEFORE, tag] == hour_before
        behind = heard[_LATEST, tag] < end
        expected += was_heard
        awaited += was_heard and behind
        silent += behind
    # After an empty hour nothing says which tags are alive, so all are awaited.
    return (awaited if expected else silent) == 0
