"""Where the furnace has run, which is as far as advice may take it."""

from dataclasses import dataclass

import numpy as np

from tuyere_models.advice.blast import guarded
from tuyere_models.advice.layout import Layout
from tuyere_plant.arrays import Floats
from tuyere_plant.furnace import Furnace

_LOW_USUAL_HIGH = (0.01, 0.5, 0.99)


@dataclass(frozen=True)
class Experience:
    """Each range is the 1st, 50th and 99th percentile of the running hours, or NaN if never measured."""

    controls: Floats
    """(3, free controls)"""
    flame_temperature: Floats
    pressure_drop: Floats
    production: Floats
    whitening: Floats
    """Takes the controls' departure from usual to a vector of length 1 at the edge of the training data."""

    def distance(self, settings: Floats) -> Floats:
        """Mahalanobis distance, which also catches an untried combination of familiar values."""
        distance: Floats = np.linalg.norm(np.nan_to_num(settings - self.controls[1]) @ self.whitening, axis=-1)
        return distance


def gather_experience(furnace: Furnace, layout: Layout, running: Floats) -> Experience:
    """`running` holds the process values of the hours in which the furnace ran."""
    controls = np.column_stack([_range(running[:, column]) for column in layout.free])
    departure = np.nan_to_num(running[:, layout.free] - controls[1])
    spread = np.sqrt((departure**2).mean(axis=0))
    scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
    scores = departure * scale
    variance, axes = np.linalg.eigh(scores.T @ scores / len(scores))
    whitening = scale[:, None] * axes / np.sqrt(variance.clip(min=1e-3))
    edge = np.quantile(np.linalg.norm(departure @ whitening, axis=1), _LOW_USUAL_HIGH[-1])
    ranges = {name: _range(values) for name, values in guarded(furnace, running).items()}
    return Experience(controls=controls, whitening=whitening / (edge or 1), **ranges)


def _range(values: Floats) -> Floats:
    known = values[np.isfinite(values)]
    return np.quantile(known, _LOW_USUAL_HIGH) if len(known) else np.full(3, np.nan)
