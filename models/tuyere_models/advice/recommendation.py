"""The message on `tuyere.recommendations`. Values by tag name are in the tag's own unit."""

from typing import Literal

from msgspec import Struct

Objective = Literal["phosphorus", "gur"]


class Setting(Struct, frozen=True):
    """One control. On `hold`, `advised` equals `current`. Both are null if the control has no recent value."""

    current: float | None
    advised: float | None
    unit: str
    derived: bool
    """True for blast pressure and tuyere velocity, which follow from the other controls and are not set."""


class Gain(Struct, frozen=True):
    """The fall in phosphorus (mass per cent) or rise in GUR (points) once a move has taken effect.

    The 90 % interval includes the model's uncertainty. It comes from the plant's history, not from a trial.
    """

    value: float
    lower: float
    upper: float
    basis: Literal["observational"]


class Expected(Struct, frozen=True):
    """What the model expects of some settings."""

    mean: float
    """Of the objective: its recent level, changed by the move."""
    sd: float
    """Its spread over SERCAM's draws of the detection variables, without assay noise."""
    gur: float | None
    gain: Gain | None
    """Null for the current settings."""
    detections: dict[str, float]


class FrontPoint(Struct, frozen=True):
    """Settings that no others found beat in both the objective's mean and its standard deviation."""

    mean: float
    sd: float
    gur: float | None
    settings: dict[str, float]


class Recommendation(Struct, frozen=True, kw_only=True):
    """One a furnace and night."""

    schema: Literal[1] = 1
    id: str
    furnace: str
    time: str
    expires: str
    model: str
    objective: Objective
    verdict: Literal["move", "hold"]
    reason: str
    level: float | None
    """The objective's measured mean over the last 12 hours, from which later nights judge this advice."""
    settings: dict[str, Setting]
    expected: Expected | None
    """At the advised settings. Null if no model could be applied."""
    best_gain: Gain | None = None
    """The gain of the front's first point, also when the verdict is `hold`."""
    binding: tuple[str, ...] = ()
    """The limits that the front's first point has reached."""
    front: tuple[FrontPoint, ...] = ()
    """The Pareto set, best mean first. A `move` advises the first point."""
