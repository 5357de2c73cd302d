"""The measures that the papers report."""

from dataclasses import dataclass

import numpy as np

from tuyere_plant.arrays import Floats

HIT_POINTS = 2.0
"""A GUR forecast within this many points is a hit."""


@dataclass(frozen=True)
class Measures:
    hours: int
    r2: float
    mae: float
    rmse: float
    hit_rate: float
    crps: float


def measure(draws: Floats, actual: Floats) -> Measures:
    """`draws` is (hours, draws), and their mean is the estimate."""
    error = np.abs(draws.mean(axis=1) - actual)
    squared, variance = float((error**2).mean()), float(actual.var())
    r2 = 1 - squared / variance if variance else np.nan
    hit_rate = float((error <= HIT_POINTS).mean())
    return Measures(len(actual), r2, float(error.mean()), squared**0.5, hit_rate, crps(draws, actual))


def crps(draws: Floats, actual: Floats) -> float:
    """The mean continuous ranked probability score of the draws on the last axis. Of one draw, it is the MAE."""
    count = draws.shape[-1]
    half_spread = np.sort(draws) @ (2 * np.arange(count) + 1 - count) / count**2
    return float((np.abs(draws - actual[..., None]).mean(axis=-1) - half_spread).mean())
