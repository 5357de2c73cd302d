"""Turns true process values into readings: noise, rounding, and faults."""

import numpy as np

from tuyere_plant.arrays import Floats
from tuyere_simulator.tags import GASES, PROCESS
from tuyere_simulator.timeline import Episode, Timeline

_COLUMNS = {name: column for column, name in enumerate(PROCESS)}
_NOISE = np.array([instrument.noise for instrument in PROCESS.values()])
_RESOLUTION = np.array([10.0**instrument.decimals for instrument in PROCESS.values()])
SPIKE_NOISES = (15, 150)
"""The range of a spike's size, in standard deviations of its instrument's noise."""


class Instruments:
    def __init__(self, timeline: Timeline, random: np.random.Generator, load: Floats, faulty: bool) -> None:
        shape = (len(timeline), len(PROCESS))
        # A longer sample averages more noise away, and an idle instrument is quiet.
        self._noise = random.standard_normal(shape) * _NOISE * np.sqrt(timeline.per_hour / 6) * load[:, None]
        self._gain, self._offset = np.ones(shape), np.zeros(shape)
        self._shown_row = np.tile(np.arange(len(timeline), dtype=np.int32)[:, None], len(PROCESS))
        self._healthy = np.empty(shape)
        self.faults = _draw_faults(timeline, random) if faulty else []
        for fault in self.faults:
            self._inflict(fault, random)

    def read(self, rows: slice, true: Floats) -> tuple[Floats, Floats]:
        """What sound instruments would show for the next `rows`, and what these ones do."""
        self._healthy[rows] = _rounded(np.where(true == 0, 0, true + self._noise[rows]).clip(0))
        shown = np.take_along_axis(self._healthy, self._shown_row[rows], axis=0)
        return self._healthy[rows], _rounded(shown * self._gain[rows] + self._offset[rows])

    def _inflict(self, fault: Episode, random: np.random.Generator) -> None:
        cells = (fault.rows, [_COLUMNS[tag] for tag in fault.tags])
        match fault.kind:
            case "spike":
                size = np.exp(random.uniform(*np.log(SPIKE_NOISES)))
                self._offset[cells] = random.choice((-1, 1)) * size * _NOISE[cells[1]]
            case "frozen" | "analyser_hold" | "dead_link":
                self._shown_row[cells] = fault.rows.start - 1
            case "analyser_purge":
                self._gain[cells] = random.uniform(-0.05, 0.8)
            case "dropout":
                self._gain[cells] = np.nan


def _rounded(values: Floats) -> Floats:
    rounded: Floats = np.rint(values * _RESOLUTION) / _RESOLUTION
    return rounded


def _draw_faults(timeline: Timeline, random: np.random.Generator) -> list[Episode]:
    """In time order. No two touch on one tag, so each faulty reading has one cause."""
    names = tuple(PROCESS)
    kinds = (  # hours between, hours lasting, and the tags struck (None: any one)
        ("dead_link", 24 * 40, (1, 6), names),
        ("analyser_hold", 24 * 6, (0.5, 4), GASES),
        ("analyser_purge", 24 * 4, (0.15, 1), GASES),
        ("frozen", 24 * 5, (4, 36), None),
        ("dropout", 24 * 3, (0.15, 5), None),
        ("spike", 16, (0, 0), None),
    )
    taken, faults = np.zeros((len(timeline), len(names)), dtype=bool), []
    for kind, every_hours, lasting, struck in kinds:
        for rows in timeline.spans(random, every_hours, lasting):
            tags = struck or (names[random.integers(len(names))],)
            columns = [_COLUMNS[tag] for tag in tags]
            if not taken[rows.start - 1 : rows.stop + 1, columns].any():
                taken[rows, columns] = True
                faults.append(Episode(kind, rows, tags))
    return sorted(faults, key=lambda fault: fault.rows.start)
