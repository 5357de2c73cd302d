"""A furnace's sensor: readings in, one prediction an hour out.

It is deterministic. However the readings are cut into batches, and whenever it is saved and restored, the same
messages come out, so a backtest shows what the daemon would have published.
"""

import hashlib
import math
from dataclasses import dataclass
from typing import cast

import msgspec

from tuyere_models.block import GUR, Block, State
from tuyere_models.bundle import pack, unpack
from tuyere_models.forecast import quality, ranges, status
from tuyere_models.forecast.estimates import estimates
from tuyere_models.forecast.fitted import Fitted
from tuyere_models.forecast.forecaster import forecast
from tuyere_models.forecast.memory import Memory
from tuyere_models.forecast.observer import Observation, Observer
from tuyere_models.forecast.quality import Quality
from tuyere_models.intake.pipeline import Intake
from tuyere_models.model import Model, describe_tags
from tuyere_models.prediction import Estimate, GurForecast, LabEstimate, Measured, Prediction, StateName
from tuyere_plant.arrays import Arrays
from tuyere_plant.clock import rfc3339, utc_name
from tuyere_plant.furnace import Furnace
from tuyere_plant.readings import Readings

UNTRAINED = "untrained"
"""The `model` of a prediction made without one."""
_SNAPSHOT_FORMAT = 1
_HOURS_AT_ONCE = 512
_STATE_NAMES = {state.value: cast(StateName, state.name.lower()) for state in State}


class StaleSnapshotError(Exception):
    """The snapshot was taken with other tags or by other code. Rebuild the sensor from its readings."""


@dataclass(frozen=True)
class Output:
    hours: Block
    predictions: list[Prediction]
    """One for each of `hours`."""


class Sensor:
    def __init__(self, furnace: Furnace, model: Model | None = None, snapshot: bytes | None = None) -> None:
        self.furnace = furnace
        self._fingerprint = _fingerprint(furnace)
        parts = {} if snapshot is None else self._restore(snapshot)
        self.intake = Intake(furnace, parts.get("intake"))
        self._arrays: Arrays = parts.get("forecast", {})
        self._memory = Memory(self._arrays)
        self._observer = Observer(furnace, self._memory)
        self.targets = self._observer.targets
        self._fitted = [Fitted(furnace, *view) for view in zip(self.targets, self._observer.inputs, strict=True)]
        self.model: Model | None = None
        self.use(model)

    def use(self, model: Model | None) -> None:
        """Swaps the model, and keeps all that was learnt online."""
        if model:
            model.check_fits(self.furnace)
        self.model = model

    def feed(self, readings: Readings) -> Output:
        hours = self.intake.feed(readings)
        return Output(hours, self.predict(hours))

    def predict(self, hours: Block) -> list[Prediction]:
        """Learns from, and predicts at, the next hours that `intake` closed."""
        if len(hours) <= _HOURS_AT_ONCE:
            return self._predict(hours) if len(hours) else []
        starts = range(0, len(hours), _HOURS_AT_ONCE)
        return [message for start in starts for message in self._predict(hours[start : start + _HOURS_AT_ONCE])]

    def snapshot(self) -> bytes:
        """Everything but the model."""
        return pack({"fingerprint": self._fingerprint}, {"intake": self.intake.memory(), "forecast": self._arrays})

    def quality(self) -> dict[str, Quality]:
        """Over the last week, for `gur_1h` to `gur_3h`, `phosphorus`, and other lab targets by tag name."""
        found: dict[str, Quality] = {}
        for target in self.targets:
            found |= quality.quality(self._memory.part(target.key), target)
        return found

    def drift(self) -> dict[str, float]:
        """Each tag's level over the last days, in standard deviations from its training mean. Empty without a model."""
        recent = self._memory.get("recent")
        if self.model is None or recent is None:
            return {}
        scores = ranges.drift(self.model.ranges, recent).tolist()
        return {tag.name: score for tag, score in zip(self.furnace.tags, scores, strict=True) if math.isfinite(score)}

    def _restore(self, snapshot: bytes) -> dict[str, Arrays]:
        try:
            header, parts = unpack(snapshot)
        except ValueError as error:
            raise StaleSnapshotError(f"the saved state of {self.furnace.id} is {error}") from error
        if header.get("fingerprint") != self._fingerprint:
            raise StaleSnapshotError(f"the saved state of {self.furnace.id} is for other tags or another Tuyere")
        return parts

    def _predict(self, hours: Block) -> list[Prediction]:
        seen = self._observer.observe(hours)
        self._memory.state("recent", seen.usual.shape)[:] = seen.usual
        gur, *labs = (self._estimates(index, hours, seen) for index in range(len(self.targets)))
        by_tag = {
            target.tag: cast(list[LabEstimate], lab[0]) for target, lab in zip(self.targets[1:], labs, strict=True)
        }
        furnace = self.furnace
        phosphorus = by_tag.pop(furnace.tag_for("phosphorus"), None)
        columns = (hours.end.tolist(), hours.state.tolist(), hours.raw[:, 0, GUR].round(4).tolist())
        return [
            Prediction(
                id=f"{furnace.id}/{utc_name(end)}",
                furnace=furnace.id,
                time=rfc3339(end, furnace.zone),
                state=_STATE_NAMES[state],
                model=self.model.id if self.model else UNTRAINED,
                measured=Measured(None if math.isnan(measured) else measured),
                gur=GurForecast(gur[0][row], gur[1][row], gur[2][row]),
                phosphorus=phosphorus[row] if phosphorus else None,
                lab={tag.name: lab[row] for tag, lab in by_tag.items() if tag},
            )
            for row, (end, state, measured) in enumerate(zip(*columns, strict=True))
        ]

    def _estimates(self, index: int, hours: Block, seen: Observation) -> list[list[Estimate]]:
        target, fitted, situation = self.targets[index], self._fitted[index], seen.situations[index]
        members, doubts = None, {}
        if self.model and (weights := self.model.targets.get(target.key)):
            members = fitted.predict(weights, situation)
            doubts = status.input_doubts(self.furnace, self.model.ranges, weights["influence"], seen.levels)
        memory = self._memory.part(target.key)
        said = forecast(memory, target, hours.state, situation, members)
        quality.record(memory, situation, said)
        reasons = status.reasons(target, hours.state, situation, members is not None, doubts)
        return estimates(target, said, reasons, fitted.sources, members.effects if members else None)


def _fingerprint(furnace: Furnace) -> str:
    """All that a snapshot's arrays depend on for their shape and meaning."""
    labs = [(tag.forecast, tag.delay) for tag in furnace.analysis_tags]
    facts = [_SNAPSHOT_FORMAT, furnace.hour_phase, describe_tags(furnace), labs]
    return hashlib.sha256(msgspec.json.encode(facts)).hexdigest()[:16]
