"""SERCAM: beta-SER fed with detections drawn from their distribution given the operations.

PCA decorrelates the detections without dropping any, and a mixture density network gives each principal component
a Gaussian mixture. The base draws are kept with the weights, so every row and every call shares its random numbers.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tuyere_models.networks.descent import descend
from tuyere_models.networks.design import PAPER, Design, Inputs
from tuyere_models.networks.layers import Tensor, Weights, forward, initial
from tuyere_models.networks.regression import fit_ser, predict_standard
from tuyere_models.networks.scaling import REACH, restore, standardise
from tuyere_plant.arrays import Arrays, Floats

_LOG_SPREAD = (-4.0, 1.5)  # a component may neither collapse on a repeated value nor fly off
_ROWS_AT_ONCE = 32  # keeps the draws' activations in cache


@dataclass(frozen=True)
class Mixture:
    """Each principal component's distribution in units of its own spread: (rows, detections, components) each."""

    weight: Floats
    mean: Floats
    sd: Floats


@dataclass(frozen=True)
class Draws:
    target: Floats
    """(rows, draws), or (rows, draws, targets). The paper reports their mean and standard deviation."""
    detections: Floats
    """(rows, draws, detections), in their own units."""


def fit_sercam(inputs: Inputs, target: Floats, design: Design = PAPER) -> Arrays:
    """The weights include beta-SER's, so `regression.predict` takes them too."""
    weights = fit_ser(inputs, target, design)
    rng = np.random.default_rng([design.seed, 1])
    operations = standardise(weights, "operations", inputs.operations)
    detections = standardise(weights, "detections", inputs.detections)
    width = detections.shape[1]
    weights |= _principal_axes(detections) | _base_draws(design.draws, width, rng)
    start = initial("mixture", [operations.shape[1]], design.mixture, 3 * width * design.components, rng)
    if not width:
        return weights | start
    # Components that start alike stay alike.
    start[f"mixture.{len(design.mixture)}.bias"] += rng.normal(0, 0.3, 3 * width * design.components)
    columns = [operations, principal_components(weights, inputs.detections)]
    return weights | descend(start, columns, _negative_log_likelihood, _negative_log_likelihood, design)


def sample(weights: Arrays, operations: Floats, materials: Floats) -> Draws:
    """The target under each of the model's draws of the detections, from what can be set or known beforehand."""
    parts = [
        _sample(weights, operations[row : row + _ROWS_AT_ONCE], materials[row : row + _ROWS_AT_ONCE])
        for row in range(0, max(len(operations), 1), _ROWS_AT_ONCE)
    ]
    return Draws(np.concatenate([part.target for part in parts]), np.concatenate([part.detections for part in parts]))


def mixture(weights: Arrays, operations: Floats) -> Mixture:
    logit, mean, log_sd = _parameters(weights, standardise(weights, "operations", operations), len(weights["pca.sd"]))
    odds = np.exp(logit - logit.max(axis=-1, keepdims=True, initial=-np.inf))
    return Mixture(odds / odds.sum(axis=-1, keepdims=True), mean, np.exp(log_sd))


def principal_components(weights: Arrays, detections: Floats) -> Floats:
    """What `mixture` describes, for measured detections."""
    scores: Floats = standardise(weights, "detections", detections) @ weights["pca.axes"] / weights["pca.sd"]
    return scores


def _sample(weights: Arrays, operations: Floats, materials: Floats) -> Draws:
    parts = mixture(weights, operations)
    mean, sd, reached = parts.mean[:, None], parts.sd[:, None], parts.weight.cumsum(axis=-1)[:, None]
    normal, uniform = weights["draws.normal"], weights["draws.uniform"]
    scores = mean[..., 0] + sd[..., 0] * normal
    for k in range(1, mean.shape[-1]):
        scores = np.where(uniform > reached[..., k - 1], mean[..., k] + sd[..., k] * normal, scores)
    detections = ((scores * weights["pca.sd"]) @ weights["pca.axes"].T).clip(-REACH, REACH)
    target = predict_standard(
        weights,
        standardise(weights, "operations", operations)[:, None],
        standardise(weights, "materials", materials)[:, None],
        detections,
    )
    return Draws(target, restore(weights, "detections", detections))


def _parameters(weights: Weights, operations: Tensor, width: int) -> tuple[Tensor, Tensor, Tensor]:
    outputs = forward(weights, "mixture", operations)
    outputs = outputs.reshape(len(operations), 3, width, outputs.shape[1] // (3 * width) if width else 1)
    return outputs[:, 0], outputs[:, 1], outputs[:, 2].clip(*_LOG_SPREAD)


def _negative_log_likelihood(weights: Weights, batch: Sequence[Tensor]) -> Tensor:
    operations, scores = batch
    logit, mean, log_sd = _parameters(weights, operations, scores.shape[1])
    log_density = -0.5 * ((scores[..., None] - mean) / log_sd.exp()) ** 2 - log_sd
    return (logit.logsumexp(-1) - (logit + log_density).logsumexp(-1)).mean()


def _principal_axes(detections: Floats) -> Arrays:
    # einsum adds in one order, where BLAS would by its thread count.
    variance, axes = np.linalg.eigh(np.einsum("ri,rj->ij", detections, detections) / len(detections))
    return {"pca.axes": np.ascontiguousarray(axes[:, ::-1]), "pca.sd": np.sqrt(variance[::-1].clip(min=1e-6))}


def _base_draws(count: int, width: int, rng: np.random.Generator) -> Arrays:
    """Latin hypercube draws, which estimate a mean from 50 far better than independent ones."""
    levels = (np.arange(count) + 0.5) / count
    quantiles = np.array([NormalDist().inv_cdf(level) for level in levels])
    return {
        f"draws.{name}": np.ascontiguousarray(rng.permuted(np.tile(values[:, None], width), axis=0))
        for name, values in (("normal", quantiles), ("uniform", levels))
    }
