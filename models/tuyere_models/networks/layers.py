"""Dense layers, written with the operations that numpy arrays and PyTorch tensors share, so one pass serves both."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from tuyere_plant.arrays import Arrays

Tensor: TypeAlias = Any
"""A numpy array when serving, a PyTorch tensor when fitting."""
Weights: TypeAlias = Mapping[str, Tensor]

_QUIET_START = 0.1  # an unfitted network then predicts little but the mean


def initial(name: str, inputs: Sequence[int], hidden: Sequence[int], outputs: int, rng: np.random.Generator) -> Arrays:
    """He-initialised weights for `forward`. `inputs` holds the width of each group."""
    sizes = (sum(inputs), *hidden, outputs)
    weights: Arrays = {}
    for depth, (before, after) in enumerate(pairwise(sizes)):
        gain = _QUIET_START if depth == len(hidden) else 1.0
        weights[f"{name}.{depth}.weight"] = rng.normal(0, gain * np.sqrt(2 / max(before, 1)), (before, after))
        weights[f"{name}.{depth}.bias"] = np.zeros(after)
    return weights


def forward(weights: Weights, name: str, *groups: Tensor) -> Tensor:
    """A ReLU network on the groups side by side. They broadcast, so a group shared by many draws is multiplied once."""
    first, signal, column = weights[f"{name}.0.weight"], weights[f"{name}.0.bias"], 0
    for group in groups:
        signal = signal + _product(group, first[column : column + group.shape[-1]])
        column += group.shape[-1]
    depth = 1
    while (weight := weights.get(f"{name}.{depth}.weight")) is not None:
        signal = _product(signal.clip(min=0), weight) + weights[f"{name}.{depth}.bias"]
        depth += 1
    return signal


def _product(signal: Tensor, weight: Tensor) -> Tensor:
    if signal.ndim == 2:
        return signal @ weight
    rows, draws, width = signal.shape  # one large product is much faster than a stack of small ones
    return (signal.reshape(rows * draws, width) @ weight).reshape(rows, draws, weight.shape[1])
