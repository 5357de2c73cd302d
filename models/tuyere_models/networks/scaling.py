"""Standardisation, kept with the weights."""

import numpy as np

from tuyere_plant.arrays import Arrays, Floats

REACH = 6.0
"""Standard deviations at which values are clipped, since a ReLU network extrapolates without bound."""


def fit_scale(name: str, values: Floats) -> Arrays:
    known = np.isfinite(values)
    count = np.maximum(known.sum(axis=0), 1)
    mean = np.where(known, values, 0).sum(axis=0) / count
    spread = np.sqrt((np.where(known, values - mean, 0) ** 2).sum(axis=0) / count)
    # A column that never varied has spread 0 and is ignored: nothing was learnt about it.
    return {f"{name}.mean": mean, f"{name}.spread": np.where(spread > 1e-9 * np.abs(mean), spread, 0.0)}


def standardise(weights: Arrays, name: str, values: Floats) -> Floats:
    spread = weights[f"{name}.spread"]
    scores: Floats = (values - weights[f"{name}.mean"]) / np.where(spread > 0, spread, np.inf)
    return np.where(np.isfinite(scores), scores, 0.0).clip(-REACH, REACH)


def restore(weights: Arrays, name: str, scores: Floats) -> Floats:
    values: Floats = scores * weights[f"{name}.spread"] + weights[f"{name}.mean"]
    return values
