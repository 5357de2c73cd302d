"""Gradient descent in PyTorch, stopped early on the newest rows."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from tuyere_models.networks.design import Design
from tuyere_models.networks.layers import Tensor, Weights
from tuyere_plant.arrays import Arrays, Floats

Loss = Callable[[Weights, Sequence[Tensor]], Tensor]

_CHECKS = 20
_PATIENCE = 5
_LEAST_STEPS = 200
_CHECKED_ROWS = 2000


def descend(start: Arrays, columns: Sequence[Floats], loss: Loss, score: Loss, design: Design) -> Arrays:
    """Minimises `loss` on the older rows with AdamW, and returns the weights with the best `score` on the newest.

    The result depends on the arguments alone: one thread, seeded batches, and a budget in steps, not seconds.
    """
    import torch

    rows = len(columns[0])
    split = min(rows - 1, round(rows * (1 - design.holdout)))
    if split < 1:
        raise ValueError(f"a network needs at least 2 rows, not {rows}")
    steps = min(design.max_steps, max(_LEAST_STEPS, design.epochs * split // design.batch))
    tensors = [torch.tensor(column, dtype=torch.float32) for column in columns]
    held = [tensor[split :: math.ceil((rows - split) / _CHECKED_ROWS)] for tensor in tensors]
    weights = {name: torch.tensor(value, dtype=torch.float32, requires_grad=True) for name, value in start.items()}
    step = _adamw(list(weights.values()), design)
    rng = np.random.default_rng(design.seed)
    best, best_score, stale = start, math.inf, 0
    with _one_thread():
        for _ in range(_CHECKS):
            for batch in torch.tensor(rng.integers(split, size=(math.ceil(steps / _CHECKS), design.batch))):
                step(loss(weights, [tensor[batch] for tensor in tensors]))
            with torch.no_grad():
                now = float(score(weights, held))
            if now < best_score:
                best = {name: value.detach().numpy().astype(np.float64) for name, value in weights.items()}
                best_score, stale = now, 0
            elif (stale := stale + 1) == _PATIENCE:
                break
    return best


def _adamw(parameters: list[Tensor], design: Design) -> Callable[[Tensor], None]:
    """PyTorch's functional AdamW. The optimiser class imports the compiler, which takes longer than a whole fit."""
    import torch
    from torch.optim.adamw import adamw

    means, squares = ([torch.zeros_like(parameter) for parameter in parameters] for _ in range(2))
    counts = [torch.zeros(()) for _ in parameters]

    def step(loss: Tensor) -> None:
        slopes = [slope.contiguous() for slope in torch.autograd.grad(loss, parameters, materialize_grads=True)]
        with torch.no_grad():
            adamw(
                parameters, slopes, means, squares, [], counts,
                fused=True, amsgrad=False, maximize=False, beta1=0.9, beta2=0.999, eps=1e-8,
                lr=design.learning_rate, weight_decay=design.weight_decay,
            )  # fmt: skip

    return step


@contextmanager
def _one_thread() -> Iterator[None]:
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
