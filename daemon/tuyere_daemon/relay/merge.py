"""Puts the readings of several partitions in time order, and knows how far each partition is safely passed on."""

import heapq
import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from statistics import median_low
from typing import NamedTuple

from tuyere_daemon.store.records import Position
from tuyere_plant.native import Reading

CAPACITY = 100_000
"""Readings held for sorting. A longer backlog is merged as it is read, the partition furthest behind first."""


@dataclass
class Lane:
    """One partition of a source topic."""

    saved: Position
    read: Position
    held: dict[int, Position] = field(default_factory=dict)
    """For each reading that is not yet released, in the order read: the position before its message."""
    recent: deque[int] = field(default_factory=lambda: deque(maxlen=9))

    @property
    def clock(self) -> float:
        """The furnace time that it has reached. A median, so that one wild stamp does not move it."""
        return median_low(self.recent) if self.recent else -math.inf

    @property
    def passed(self) -> Position:
        """Everything before this has been released."""
        return next(iter(self.held.values()), self.read)


class _Entry(NamedTuple):
    due: float
    number: int
    reading: Reading
    lane: Lane


class Merge:
    def __init__(self, capacity: int = CAPACITY) -> None:
        self._capacity = capacity
        self._heap: list[_Entry] = []
        self._numbers = count()
        self._arrivals: deque[tuple[float, int, float, Lane]] = deque()

    def __len__(self) -> int:
        return len(self._heap)

    @property
    def is_full(self) -> bool:
        return len(self) >= self._capacity

    def add(self, lane: Lane, reading: Reading, is_process: bool, now: float) -> None:
        """Call this before moving `lane.read` past the reading's message."""
        if is_process:
            lane.recent.append(reading.time)
        # A lab result is stamped when it was sampled, so its place is where it stands in its partition.
        due, number = reading.time if is_process else max(reading.time, lane.clock), next(self._numbers)
        heapq.heappush(self._heap, _Entry(due, number, reading, lane))
        lane.held[number] = lane.read
        self._arrivals.append((now, number, due, lane))

    def release_received(self, before: float) -> list[Reading]:
        """All that was added before this moment, with anything newer that is stamped no later."""
        until = -math.inf
        while self._arrivals and self._arrivals[0][0] < before:
            _, number, due, lane = self._arrivals.popleft()
            until = max(until, due) if number in lane.held else until
        return self._release(until)

    def release_behind(self, lagging: Sequence[Lane]) -> list[Reading]:
        """All that every partition with unread messages has passed."""
        released = self._release(min(lane.clock for lane in lagging), keep=2 * self._capacity)
        if len(self._arrivals) > 4 * self._capacity:
            self._arrivals = deque(arrival for arrival in self._arrivals if arrival[1] in arrival[3].held)
        return released

    def _release(self, until: float, keep: float = math.inf) -> list[Reading]:
        entries = []
        while self._heap and (self._heap[0].due <= until or len(self._heap) > keep):
            entries.append(entry := heapq.heappop(self._heap))
            del entry.lane.held[entry.number]
        return _joined(entry.reading for entry in entries)


def _joined(readings: Iterable[Reading]) -> list[Reading]:
    """A connector may send a message a tag. Those of one furnace and time become one reading."""
    rows: dict[tuple[str, int], dict[int, float]] = {}
    for reading in readings:
        rows.setdefault((reading.furnace, reading.time), {}).update(reading.values)
    return [Reading(furnace, time, values) for (furnace, time), values in rows.items()]
