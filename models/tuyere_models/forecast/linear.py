"""Robust ridge regression."""

import numpy as np

from tuyere_plant.arrays import Floats

_PASSES = 5


def fit_linear(features: Floats, wanted: Floats, weights: Floats, penalties: Floats, reach: float) -> Floats:
    """Huber's loss, linear beyond `reach`, by reweighted least squares. A small reach estimates the median."""
    trust = weights / np.maximum(np.abs(wanted) / reach, 1)
    for _ in range(_PASSES):
        rooted = features * np.sqrt(trust)[:, None]
        slopes: Floats = np.linalg.solve(rooted.T @ rooted + np.diag(penalties), features.T @ (trust * wanted))
        trust = weights / np.maximum(np.abs(wanted - features @ slopes) / reach, 1)
    return slopes
