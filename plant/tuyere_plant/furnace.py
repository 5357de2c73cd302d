"""A furnace and its tags, as the rest of Tuyere sees them once the furnace file has been checked."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import TypeVar
from zoneinfo import ZoneInfo

from tuyere_plant.arrays import Floats
from tuyere_plant.clock import HOUR, milliseconds
from tuyere_plant.settings.advice import AdviceSettings
from tuyere_plant.settings.history import HistorySettings
from tuyere_plant.settings.source import SourceSettings
from tuyere_plant.settings.training import TrainingSettings
from tuyere_plant.signals import Role, Signal

Value = TypeVar("Value", float, Floats)


@dataclass(frozen=True)
class Tag:
    """One measured quantity.

    Readings and messages hold values as the plant sends them (the tag's own unit). Models and every limit here use
    the standard unit: the catalogue's for a tag with a signal, else `unit`.
    """

    name: str
    role: Role
    signal: Signal | None
    label: str
    unit: str
    scale: float
    factor: float
    offset: float
    plausible: tuple[float, float]
    source_id: str
    delay: timedelta | None = None
    forecast: bool = False
    limits: tuple[float, float] | None = None
    """The range that advice must keep this tag in."""
    max_move: float | None = None
    """The most that advice may change this tag in a day."""

    def to_standard(self, own: Value) -> Value:
        return own * self.factor + self.offset

    def to_own(self, standard: Value) -> Value:
        return (standard - self.offset) / self.factor

    @property
    def standard_unit(self) -> str:
        return self.signal.unit if self.signal else self.unit

    @property
    def own_unit(self) -> str:
        return self.unit if self.scale == 1 else f"{self.scale:g} {self.unit}".strip()


@dataclass(frozen=True)
class Furnace:
    id: str
    zone: ZoneInfo
    tags: tuple[Tag, ...]
    """Process tags first, then analyses, each in the file's order."""
    grace: timedelta = timedelta(minutes=10)
    history: HistorySettings = field(default_factory=HistorySettings)
    source: SourceSettings = field(default_factory=SourceSettings)
    advice: AdviceSettings = field(default_factory=AdviceSettings)
    training: TrainingSettings = field(default_factory=TrainingSettings)

    @cached_property
    def process_tags(self) -> tuple[Tag, ...]:
        return tuple(tag for tag in self.tags if tag.role.is_process)

    @cached_property
    def analysis_tags(self) -> tuple[Tag, ...]:
        """Lab results and material grades."""
        return self.tags[len(self.process_tags) :]

    @cached_property
    def columns(self) -> dict[str, int]:
        """Each tag's position in `tags`, by name."""
        return {tag.name: column for column, tag in enumerate(self.tags)}

    @cached_property
    def signal_columns(self) -> dict[str, int]:
        """Each known signal's position in `tags`."""
        return {tag.signal.name: column for column, tag in enumerate(self.tags) if tag.signal}

    @cached_property
    def hour_phase(self) -> int:
        """Milliseconds past a UTC hour at which this furnace's clock hours end."""
        offset = datetime(2025, 1, 15, tzinfo=UTC).astimezone(self.zone).utcoffset() or timedelta()
        return -milliseconds(offset) % HOUR

    def tag_for(self, signal: str) -> Tag | None:
        column = self.signal_columns.get(signal)
        return None if column is None else self.tags[column]
