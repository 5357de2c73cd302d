"""Which of a furnace's columns play which part in advice."""

import zlib
from dataclasses import dataclass

import numpy as np

from tuyere_models.advice.recommendation import Objective
from tuyere_plant.arrays import Ints
from tuyere_plant.furnace import Furnace, Tag
from tuyere_plant.signals import Role

_DERIVED = ("blast_pressure", "tuyere_velocity")
_HEAT_WITNESSES = ("silicon", "hot_metal_temperature")
_GUR_PARTS = ("gur", "top_gas_co", "top_gas_co2")


@dataclass(frozen=True)
class Layout:
    """Process columns count as in a `Block`, with GUR last; `materials` and `labs` count along its analysis axis."""

    objective: Objective
    gur: int
    free: Ints
    """The controls that an operator sets."""
    detections: Ints
    """What the furnace answers with, leaving out whatever gives the objective away."""
    materials: Ints
    labs: Ints
    """Lab tags other than phosphorus."""
    heat: Ints
    """Those of them that show how hot the hearth is."""
    phosphorus: int | None
    signature: int
    """Changes with anything that would make a fitted advisor misread the columns."""

    @classmethod
    def of(cls, furnace: Furnace) -> "Layout":
        process, analyses = furnace.process_tags, furnace.analysis_tags
        assayed = furnace.signal_columns.get("phosphorus")
        phosphorus = None if assayed is None or furnace.advice.aim == "gur" else assayed - len(process)
        objective: Objective = "gur" if phosphorus is None else "phosphorus"
        hidden = _GUR_PARTS if phosphorus is None else ("gur",)
        detections = [c for c, tag in enumerate(process) if tag.role is Role.DETECTION and signal(tag) not in hidden]
        described = [objective, *((tag.name, tag.role.value, signal(tag)) for tag in furnace.tags)]
        return cls(
            objective=objective,
            gur=len(process),
            free=_columns([c for c, tag in enumerate(process) if tag.role is Role.CONTROL and not is_derived(tag)]),
            detections=_columns(detections if phosphorus is None else [*detections, len(process)]),
            materials=_columns([c for c, tag in enumerate(analyses) if tag.role is Role.MATERIAL]),
            labs=_columns([c for c, tag in enumerate(analyses) if tag.role is Role.LAB and c != phosphorus]),
            heat=_columns([c for c, tag in enumerate(analyses) if signal(tag) in _HEAT_WITNESSES]),
            phosphorus=phosphorus,
            signature=zlib.crc32(repr(described).encode()),
        )

    @property
    def label(self) -> str:
        return "GUR" if self.objective == "gur" else "phosphorus"

    def amount(self, change: float) -> str:
        return f"{change:.2f} points" if self.objective == "gur" else f"{change:.4f} %"

    @property
    def sense(self) -> float:
        """Turns a change of the objective into a gain."""
        return 1.0 if self.objective == "gur" else -1.0


def signal(tag: Tag) -> str:
    return tag.signal.name if tag.signal else ""


def is_derived(tag: Tag) -> bool:
    return signal(tag) in _DERIVED


def _columns(columns: list[int]) -> Ints:
    return np.array(columns, dtype=np.int64)
