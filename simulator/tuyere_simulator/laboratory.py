"""Taps, and the noisy, late analyses of iron, sinter and coke."""

import math
from dataclasses import dataclass

import numpy as np

from tuyere_plant.arrays import Floats, Ints
from tuyere_plant.clock import DAY, HOUR, MINUTE
from tuyere_plant.readings import Readings
from tuyere_simulator.tags import COKE, HOT_METAL, NAMES, REPORT_MINUTES, SINTER, Instrument
from tuyere_simulator.timeline import Timeline

TAP_MINUTES = (105, 160)
SAMPLE_MINUTES = (15, 40, 65, 90)
"""After the taphole opens."""
TAP_SPREAD = np.array([0.011, 0.06, 10])
"""How far a tap's iron really differs from the hearth's mean, in the order of `HOT_METAL`."""
MISTYPED = 0.002


@dataclass(frozen=True)
class Sampling:
    """When one material is sampled, and by how much each result will differ from the bulk."""

    timeline: Timeline
    instruments: dict[str, Instrument]
    time: Ints
    arrival: Ints
    error: Floats
    gain: Floats

    def reported(self, since: int, until: int, true: dict[str, Floats]) -> Readings:
        """The results that arrive in (`since`, `until`]. `true` must be known up to `until`."""
        due = (since < self.arrival) & (self.arrival <= until)
        rows = _rows(self.timeline, self.time[due])
        readings = Readings.blank(self.time[due], len(NAMES))
        readings.arrival[:] = self.arrival[due]
        for index, (name, instrument) in enumerate(self.instruments.items()):
            result = (true[name][rows] + self.error[due, index]) * self.gain[due, index]
            readings.values[:, NAMES.index(name)] = result.round(instrument.decimals)
            readings.present[:, NAMES.index(name)] = True
        return readings


def plan_sampling(timeline: Timeline, random: np.random.Generator, load: Floats, faulty: bool) -> list[Sampling]:
    end = timeline.start + timeline.hours * HOUR
    plans = [_taps(timeline, random, load, faulty)]
    for instruments, first, every in ((SINTER, 35 * MINUTE, 4 * HOUR), (COKE, 55 * MINUTE, DAY)):
        time = np.arange(timeline.start + first, end, every)
        error = random.standard_normal((len(time), len(instruments))) * _noises(instruments)
        plans.append(
            Sampling(timeline, instruments, time, _reports(random, time, instruments), error, np.ones_like(error))
        )
    return plans


def _taps(timeline: Timeline, random: np.random.Generator, load: Floats, faulty: bool) -> Sampling:
    gaps = random.integers(*TAP_MINUTES, size=timeline.hours * 60 // TAP_MINUTES[0] + 1)
    minutes = ((np.cumsum(gaps) - gaps[0])[:, None] + SAMPLE_MINUTES).ravel()
    tap = np.repeat(_skewed(random, len(gaps)) * TAP_SPREAD, len(SAMPLE_MINUTES), axis=0)
    error = tap + _skewed(random, len(minutes)) * _noises(HOT_METAL)
    gain = np.ones_like(error)
    if faulty:
        slipped = random.random(len(minutes)) < MISTYPED
        gain[slipped, 0] = random.choice((0.1, 2, 10), slipped.sum())
    time = timeline.start + minutes * MINUTE
    kept = (minutes < timeline.hours * 60) & (load.take(_rows(timeline, time), mode="clip") > 0)
    return Sampling(timeline, HOT_METAL, time[kept], _reports(random, time[kept], HOT_METAL), error[kept], gain[kept])


def _reports(random: np.random.Generator, time: Ints, instruments: dict[str, Instrument]) -> Ints:
    """A result takes between half and twice its usual time."""
    usual = max(REPORT_MINUTES[name] for name in instruments)
    return time + random.triangular(usual / 2, usual, 2 * usual, len(time)).astype(np.int64) * MINUTE


def _skewed(random: np.random.Generator, count: int) -> Floats:
    """Zero mean and unit spread, with the long upper tail of real assays. Temperature's tail points down."""
    shape = 3
    draws: Floats = (random.gamma(shape, size=(count, len(HOT_METAL))) - shape) / math.sqrt(shape)
    draws[:, -1] *= -1
    return draws


def _noises(instruments: dict[str, Instrument]) -> Floats:
    return np.array([instrument.noise for instrument in instruments.values()])


def _rows(timeline: Timeline, time: Ints) -> Ints:
    return (time - timeline.start - 1) // (HOUR // timeline.per_hour)
