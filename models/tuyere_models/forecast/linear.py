"""Robust ridge regression, with each feature's penalty set by how useful it proves."""

import numpy as np

from tuyere_plant.arrays import Floats

_PASSES = 4
_POOLING = 0.8
_EVENNESS = 1.0
"""How far the penalties stay alike: at one, a useless feature's is doubled."""


def fit_linear(features: Floats, wanted: Floats, trust: Floats, penalties: Floats, reach: float, fixed: int) -> Floats:
    """Slopes, (horizons, features), under Huber's loss: linear beyond `reach`, so a small one estimates the median.

    It is reweighted least squares. Between passes, the penalties after the first `fixed` move from the features that
    no horizon uses to those that some do: most tags say nothing, and a few say much.
    """
    slopes, moved = np.zeros((wanted.shape[1], features.shape[1])), penalties.copy()
    for done in range(_PASSES):
        for ahead, column in enumerate(wanted.T):
            weights = trust / np.maximum(np.abs(column - features @ slopes[ahead]) / reach, 1)
            rooted = features * np.sqrt(weights)[:, None]
            slopes[ahead] = np.linalg.solve(rooted.T @ rooted + np.diag(moved), features.T @ (weights * column))
        use = (slopes[:, fixed:] ** 2).mean(axis=0)
        if done == 1 and use.any():
            moved[fixed:] = penalties[fixed:] * (1 + _EVENNESS) / (use / use.mean() + _EVENNESS)
    return _pooled(slopes, features)


def _pooled(slopes: Floats, features: Floats) -> Floats:
    """Later horizons are noisier and move for much the same reasons, so they lean on what all have in common."""
    forecasts = features @ slopes.T
    common = forecasts.sum(axis=1)
    shares = common @ forecasts / max(common @ common, 1e-300)
    slopes[1:] += _POOLING * (shares[1:, None] * slopes.sum(axis=0) - slopes[1:])
    return slopes
