"""Robust ridge regression, with each feature's penalty set by how useful it proves."""

import numpy as np

from tuyere_plant.arrays import Floats

_PASSES = 4
_EVENNESS = 1.0
"""How far the penalties stay alike: at one, a useless feature's is doubled."""


def fit_linear(features: Floats, wanted: Floats, trust: Floats, penalties: Floats, reach: float, fixed: int) -> Floats:
    """Slopes, (outputs, features), under Huber's loss: linear beyond `reach`, so a small one estimates the median.

    It is reweighted least squares. Between passes, the penalties after the first `fixed` move from the features that
    no output uses to those that some do: most tags say nothing, and a few say much.
    """
    slopes, moved = np.zeros((wanted.shape[1], features.shape[1])), penalties.copy()
    for done in range(_PASSES):
        for output, column in enumerate(wanted.T):
            weights = trust / np.maximum(np.abs(column - features @ slopes[output]) / reach, 1)
            rooted = features * np.sqrt(weights)[:, None]
            slopes[output] = np.linalg.solve(rooted.T @ rooted + np.diag(moved), features.T @ (weights * column))
        use = (slopes[:, fixed:] ** 2).mean(axis=0)
        if done == 1 and use.any():
            moved[fixed:] = penalties[fixed:] * (1 + _EVENNESS) / (use / use.mean() + _EVENNESS)
    return slopes
