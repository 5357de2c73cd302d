"""What the networks read, and how large they are."""

from dataclasses import dataclass

from tuyere_plant.arrays import Floats


@dataclass(frozen=True)
class Inputs:
    """Rows in time order, each group (rows, columns). A group may have no columns. NaN reads as the training mean."""

    operations: Floats
    materials: Floats
    detections: Floats

    def __getitem__(self, rows: slice) -> "Inputs":
        return Inputs(self.operations[rows], self.materials[rows], self.detections[rows])


@dataclass(frozen=True)
class Design:
    """Sizes default to the paper's (its Table 4). The paper does not give the training schedule."""

    dnn: tuple[int, ...] = (64, 128, 32)
    encoder: tuple[int, ...] = (64, 128, 64)
    """The decoder mirrors it."""
    features: int = 5
    dense: tuple[int, ...] = (64, 128, 64)
    beta: float = 0.8
    mixture: tuple[int, ...] = (128, 32)
    components: int = 2
    draws: int = 50
    learning_rate: float = 1e-3
    weight_decay: float = 0.01
    batch: int = 128
    epochs: int = 40
    max_steps: int = 2000
    """Bounds the cost of a long history."""
    holdout: float = 0.2
    """The newest share of the rows, which only decides when to stop."""
    seed: int = 0


PAPER = Design()
