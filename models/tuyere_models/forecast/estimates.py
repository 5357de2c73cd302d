"""A target's forecast, written as the estimates of its messages."""

import math
from collections.abc import Iterator

import numpy as np

from tuyere_models.forecast.forecaster import Forecast
from tuyere_models.forecast.target import Target
from tuyere_models.prediction import Driver, Estimate, LabEstimate, Status
from tuyere_plant.arrays import Floats

_DRIVERS = 3
_ADAPTATION = "recent errors and patterns"
_NOT_CALIBRATED = "interval not calibrated"


def decimals(target: Target) -> int:
    return 8 if target.tag else 4


def estimates(
    target: Target, forecast: Forecast, reasons: list[list[str]], sources: list[str], effects: Floats | None
) -> list[list[Estimate]]:
    """By horizon, then by hour. Those of a lab target are `LabEstimate`s."""
    numbers = np.array([forecast.value, forecast.lower, forecast.upper, forecast.sd]).round(decimals(target))
    by_horizon = []
    for ahead in range(target.horizons):
        drivers = _drivers(target, sources, effects, forecast.adaptation, ahead)
        rows = zip(
            numbers[:, :, ahead].T.tolist(), forecast.calibrated[:, ahead].tolist(), reasons, drivers, strict=True
        )
        by_horizon.append([_estimate(target, *row) for row in rows])
    return by_horizon


def _estimate(
    target: Target, numbers: list[float], calibrated: bool, why: list[str], drivers: tuple[Driver, ...]
) -> Estimate:
    value, lower, upper, sd = numbers
    if not math.isfinite(value + lower + upper + sd):
        reason = why[0] if why else "the inputs give no finite estimate"
        if target.tag:
            return LabEstimate(None, None, None, "unavailable", reason, sd=None)
        return Estimate(None, None, None, "unavailable", reason)
    reason = "; ".join(why if calibrated else [*why, _NOT_CALIBRATED])
    status: Status = "degraded" if reason else "good"
    if target.tag:
        return LabEstimate(value, lower, upper, status, reason or None, drivers, sd=sd)
    return Estimate(value, lower, upper, status, reason or None, drivers)


def _drivers(
    target: Target, sources: list[str], effects: Floats | None, adaptation: Floats, ahead: int
) -> Iterator[tuple[Driver, ...]]:
    if effects is None:
        yield from [()] * len(adaptation)
        return
    names = [*sources, _ADAPTATION]
    parts = np.concatenate([effects[:, ahead], adaptation[:, ahead, None]], axis=1).round(decimals(target))
    largest = np.argsort(-np.abs(parts), axis=1, kind="stable")[:, :_DRIVERS]
    for chosen, sizes in zip(largest.tolist(), parts[np.arange(len(parts))[:, None], largest].tolist(), strict=True):
        yield tuple([Driver(names[source], size) for source, size in zip(chosen, sizes, strict=True) if size])
