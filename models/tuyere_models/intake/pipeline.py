"""The stages from readings to a block of hours, and what they remember between batches."""

import numpy as np

from tuyere_models.block import ASSAYS, LAGS, Block
from tuyere_models.intake import assays, samples
from tuyere_models.intake.cleaning import Cleaner
from tuyere_models.intake.clock import Clock, Closings
from tuyere_models.intake.means import hourly_means
from tuyere_models.intake.operating_state import OperatingState
from tuyere_models.intake.samples import NO_SAMPLES, Limits, Samples
from tuyere_plant.arrays import Arrays
from tuyere_plant.furnace import Furnace
from tuyere_plant.readings import Readings

_CELLS_AT_ONCE = 1_000_000  # bounds the working memory of a long history


class Intake:
    """Deterministic: however readings are cut into batches, the same hours come out."""

    def __init__(self, furnace: Furnace, memory: Arrays | None = None) -> None:
        def recall(stage: str) -> Arrays:
            kept = (memory or {}).items()
            return {name.partition(".")[2]: array.copy() for name, array in kept if name.startswith(f"{stage}.")}

        self._furnace = furnace
        self._process_limits, self._analysis_limits = Limits(furnace.process_tags), Limits(furnace.analysis_tags)
        self.clock = Clock(furnace, recall("clock"))
        self._state = OperatingState(furnace, recall("state"))
        self._cleaner = Cleaner(furnace, recall("cleaner"))
        self._process = [Samples(**recall("process")) if memory else NO_SAMPLES]
        self._analyses = [Samples(**recall("analyses")) if memory else NO_SAMPLES]
        self._waiting = Readings(**recall("waiting")) if memory else Readings.blank([], len(furnace.tags))

    def memory(self) -> Arrays:
        stages = {
            "clock": self.clock.memory,
            "state": self._state.memory,
            "cleaner": self._cleaner.memory,
            "process": samples.join(self._process)._asdict(),
            "analyses": samples.join(self._analyses)._asdict(),
            "waiting": vars(self._waiting),
        }
        return {f"{stage}.{name}": array for stage, arrays in stages.items() for name, array in arrays.items()}

    def feed(self, readings: Readings) -> Block:
        """The hours that these readings close."""
        if len(self._waiting):
            readings, self._waiting = Readings.join([self._waiting, readings]), self._waiting[:0]
        if self.clock.undecided(readings):
            readings, self._waiting = readings[:0], readings
        step = _CELLS_AT_ONCE // len(self._furnace.tags)
        if len(readings) <= step:
            return self._feed(readings)
        return Block.join([self._feed(readings[start : start + step]) for start in range(0, len(readings), step)])

    def closing(self) -> Readings:
        """The input that closes the open hour, or nothing if that hour has no readings."""
        end = self.clock.open_end
        if len(self._waiting):
            end = int(self.clock.end_of(self.clock.nearest_hour(self._waiting.time[-1:]))[0])
        return Readings.blank([] if end is None else [end], len(self._furnace.tags))

    def _feed(self, readings: Readings) -> Block:
        split = len(self._furnace.process_tags)
        values, present = readings.values, readings.present
        stamps, closings = self.clock.advance(readings)
        process = self._process_limits.samples(stamps, values[:, :split], present[:, :split])
        analyses = self._analysis_limits.samples(readings.time, values[:, split:], present[:, split:])
        if not len(closings.hour):
            self._process.append(process.carried())
            self._analyses.append(analyses.carried())
            return self._no_hours()
        process = samples.join([*self._process, process])
        process = process.where(np.argsort(process.stamp, kind="stable"))
        analyses = assays.by_tag_and_time(samples.join([*self._analyses, analyses]))
        block = self._close(closings, process, analyses)
        in_view = process.stamp > self.clock.end_of(np.array(self.clock.open_hour - LAGS - 1))
        self._process = [process.where(in_view).carried()]
        self._analyses = [assays.still_needed(analyses, int(block.end[-1])).carried()]
        return block

    def _close(self, closings: Closings, process: Samples, analyses: Samples) -> Block:
        ends, closed = self.clock.end_of(closings.hour), closings.lag == 0
        means = hourly_means(self._furnace, process, ends, closings.row)
        states = self._state.judge(means.mean[closed])
        cleaned = self._cleaner.clean(means, closings.lag, states)
        tag_count = len(self._furnace.analysis_tags)
        assay, age = assays.known_assays(analyses, tag_count, ends[closed], closings.row[closed])
        return Block(ends[closed], states, cleaned.raw, cleaned.clean, cleaned.verdict, cleaned.newest, assay, age)

    def _no_hours(self) -> Block:
        view = np.empty((0, LAGS, len(self._furnace.process_tags) + 1))
        results = np.empty((0, len(self._furnace.analysis_tags), ASSAYS))
        ends, states = np.empty(0, np.int64), np.empty(0, np.int8)
        return Block(ends, states, view, view, view.astype(np.int8), view[:, 0], results, results)


def all_hours(furnace: Furnace, readings: Readings) -> Block:
    """Every hour of a history, the last one included."""
    intake = Intake(furnace)
    return Block.join([intake.feed(readings), intake.feed(intake.closing())])
