"""The quantities that a furnace's sensor predicts, and how each one stood as an hour closed."""

import math
from dataclasses import dataclass
from datetime import timedelta

from tuyere_plant.arrays import Flags, Floats
from tuyere_plant.furnace import Furnace, Tag
from tuyere_plant.signals import CATALOGUE

_LATE_HOURS = 3
"""How long after it was due a measurement is still learnt from."""
_LONGEST_SETTLING = 168
_USUAL_DELAY = timedelta(hours=1)


@dataclass(frozen=True)
class Target:
    name: str
    """`gur`, `phosphorus`, or a lab tag's name."""
    label: str
    key: str
    """Names its arrays. Unlike a tag's name, it cannot clash."""
    tag: Tag | None
    """None for GUR."""
    horizons: int
    plausible: tuple[float, float]
    noise: float
    settling: int
    """Hours after an hour's end by which all its measurements should have arrived."""
    stale_after: float
    """Hours without a measurement after which there is no estimate."""

    @property
    def patience(self) -> int:
        """How many of the latest hours can still be learnt from."""
        return self.settling + _LATE_HOURS + 1

    @property
    def series(self) -> list[str]:
        """A name for each horizon."""
        return [self.name] if self.tag else [f"{self.name}_{ahead + 1}h" for ahead in range(self.horizons)]


@dataclass(frozen=True)
class Situation:
    """A row an hour, in the target's standard unit. Models predict the departure from `level`."""

    level: Floats
    """NaN where there is nothing to go on: a stop, or a stale measurement."""
    last: Floats
    """The mean of the latest measured hour: what persistence would say."""
    age: Floats
    """Hours since the latest measurement."""
    overdue: Floats
    """How many hours of that are more than usual."""
    doubted: Flags
    """The latest measurement was set aside or limited."""
    known: Floats
    """(hours, patience) The measured value of this hour and of those before it, NaN until settled."""
    own: Floats
    """(hours, features) The target's recent past, as departures from `level`."""
    others: Floats
    """(hours, features) Everything else, each in its own unit."""
    volatility: Floats
    """The usual step between its measurements over about a day."""
    rhythm: Floats
    """A second sign of where a recurring pattern stands, in the target's unit."""


def targets(furnace: Furnace) -> list[Target]:
    """GUR first, then every lab tag that is forecast."""
    gur = CATALOGUE["gur"]
    found = [Target("gur", "GUR", "gur", None, 3, (gur.low, gur.high), gur.noise, 0, 6)]
    for tag in furnace.analysis_tags:
        if tag.forecast:
            name = "phosphorus" if tag is furnace.tag_for("phosphorus") else tag.name
            settling = math.ceil((_USUAL_DELAY if tag.delay is None else tag.delay) / timedelta(hours=1))
            settling = min(settling, _LONGEST_SETTLING)
            noise = tag.signal.noise if tag.signal else 0.0
            key = f"lab{furnace.columns[tag.name]}"
            found.append(Target(name, tag.name, key, tag, 1, tag.plausible, noise, settling, settling + 72))
    return found
