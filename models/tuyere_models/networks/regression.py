"""The paper's two regressors: a plain DNN, and beta-SER, which adds features from an autoencoder on the operations.

A target is (rows,) or (rows, targets), may hold NaN, and is predicted in the same shape and unit.
"""

from collections.abc import Sequence

import numpy as np

from tuyere_models.networks.descent import descend
from tuyere_models.networks.design import PAPER, Design, Inputs
from tuyere_models.networks.layers import Tensor, Weights, forward, initial
from tuyere_models.networks.scaling import fit_scale, restore, standardise
from tuyere_plant.arrays import Arrays, Floats

_GROUPS = ("operations", "materials", "detections")


def fit_dnn(inputs: Inputs, target: Floats, design: Design = PAPER) -> Arrays:
    """For the paper's DNN without uncontrollable variables, pass detections with no columns."""
    rng = np.random.default_rng(design.seed)
    return _fit(initial("dense", _widths(inputs), design.dnn, target[0].size, rng), inputs, target, design)


def fit_ser(inputs: Inputs, target: Floats, design: Design = PAPER) -> Arrays:
    """Minimises the squared error plus beta times the operations' reconstruction error, end to end."""
    rng = np.random.default_rng(design.seed)
    operations, materials, detections = _widths(inputs)
    start = (
        initial("encoder", [operations], design.encoder, design.features, rng)
        | initial("decoder", [design.features], design.encoder[::-1], operations, rng)
        | initial("dense", [operations, design.features, materials, detections], design.dense, target[0].size, rng)
    )
    return {name: value for name, value in _fit(start, inputs, target, design).items() if "decoder" not in name}


def predict(weights: Arrays, inputs: Inputs) -> Floats:
    """From measured detections, with the weights of a DNN, beta-SER or SERCAM."""
    return predict_standard(weights, *_standard(weights, inputs))


def predict_standard(weights: Arrays, operations: Floats, materials: Floats, detections: Floats) -> Floats:
    """Like `predict`, from standardised groups that broadcast against each other."""
    scores, _ = _regress(weights, operations, materials, detections)
    several = weights["target.several"][0]
    values = restore(weights, "target", scores)
    return values if several else values[..., 0]


def _regress(weights: Weights, operations: Tensor, materials: Tensor, detections: Tensor) -> tuple[Tensor, Tensor]:
    """The standardised targets, and the deep features if the network has an encoder."""
    if "encoder.0.weight" not in weights:
        return forward(weights, "dense", operations, materials, detections), None
    features = forward(weights, "encoder", operations)
    return forward(weights, "dense", operations, features, materials, detections), features


def _fit(start: Arrays, inputs: Inputs, target: Floats, design: Design) -> Arrays:
    targets = target.reshape(len(target), -1)
    scales = fit_scale("target", targets) | {"target.several": np.array([target.ndim > 1], dtype=np.int8)}
    for group in _GROUPS:
        scales |= fit_scale(group, getattr(inputs, group))

    def loss(weights: Weights, batch: Sequence[Tensor], beta: float = design.beta) -> Tensor:
        operations, materials, detections, wanted, known = batch
        scores, features = _regress(weights, operations, materials, detections)
        error = (known * (scores - wanted) ** 2).sum() / known.sum().clip(min=1)
        if features is None or not beta or not operations.shape[1]:
            return error
        return error + beta * ((forward(weights, "decoder", features) - operations) ** 2).mean()

    columns = [*_standard(scales, inputs), standardise(scales, "target", targets), np.isfinite(targets).astype(float)]
    return scales | descend(start, columns, loss, lambda weights, batch: loss(weights, batch, 0), design)


def _widths(inputs: Inputs) -> list[int]:
    return [getattr(inputs, group).shape[1] for group in _GROUPS]


def _standard(weights: Arrays, inputs: Inputs) -> list[Floats]:
    return [standardise(weights, group, getattr(inputs, group)) for group in _GROUPS]
