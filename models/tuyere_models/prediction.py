"""The message on `tuyere.predictions`."""

from typing import Literal

from msgspec import Struct, field

Status = Literal["good", "degraded", "unavailable"]
StateName = Literal["running", "reduced", "stopped", "restarting", "no_data"]


class Driver(Struct, frozen=True, gc=False):
    """An input that moved an estimate, and by how much in the estimate's unit."""

    input: str
    effect: float


class Estimate(Struct, frozen=True, gc=False, omit_defaults=True):
    """A value with its 90 % interval. All three are null when the status is `unavailable`."""

    value: float | None
    lower: float | None
    upper: float | None
    status: Status
    reason: str | None = None
    drivers: tuple[Driver, ...] = ()


class LabEstimate(Estimate, frozen=True, omit_defaults=True, kw_only=True):
    """The mean assay of the hour after `time`, with its calibrated predictive spread."""

    sd: float | None


class GurForecast(Struct, frozen=True, gc=False):
    """GUR in per cent, of the hours that end one, two and three hours after `time`."""

    one: Estimate = field(name="1h")
    two: Estimate = field(name="2h")
    three: Estimate = field(name="3h")


class Measured(Struct, frozen=True, gc=False):
    """The hour's own GUR in per cent, null where no sample passed its checks."""

    gur: float | None


class Prediction(Struct, frozen=True, gc=False, kw_only=True):
    """One a furnace and hour."""

    schema: Literal[1] = 1
    id: str
    furnace: str
    time: str
    state: StateName
    model: str
    measured: Measured
    gur: GurForecast
    phosphorus: LabEstimate | None
    lab: dict[str, LabEstimate] = {}
    """Other lab tags with `forecast = true`, by tag name."""
