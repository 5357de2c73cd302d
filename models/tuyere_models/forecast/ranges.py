"""Where each tag stood in training, against which the present is judged."""

import numpy as np

from tuyere_plant.arrays import Arrays, Flags, Floats
from tuyere_plant.furnace import Furnace

_EXPECTED_SHARE = 0.5
_MARGIN = 0.5
"""How far outside its training range, in widths of that range, a tag is well outside."""
_FLOOR_NOISES, _RELATIVE_FLOOR = 10.0, 0.02


def fit_ranges(furnace: Furnace, levels: Floats) -> Arrays:
    """`levels` is (hours, tags), NaN where missing. A tag that was never seen gets NaN, which no comparison passes."""
    seen = ~np.isnan(levels)
    figures = np.full((4, len(furnace.tags)), np.nan)
    for column, tag in enumerate(furnace.tags):
        if len(values := levels[seen[:, column], column]):
            low, high = np.quantile(values, [0.002, 0.998])
            usual = values.clip(low, high)
            noise = tag.signal.noise if tag.signal else 0.0
            margin = max(_MARGIN * (high - low), _FLOOR_NOISES * noise, _RELATIVE_FLOOR * abs(usual.mean()))
            spread = max(usual.std(), margin / _FLOOR_NOISES, 1e-9)
            figures[:, column] = low - margin, high + margin, usual.mean(), spread
    expected = seen.mean(axis=0) >= _EXPECTED_SHARE
    return {**dict(zip(("low", "high", "mean", "spread"), figures, strict=True)), "expected": expected.astype(np.int8)}


def missing(ranges: Arrays, levels: Floats) -> Flags:
    flags: Flags = np.isnan(levels) & (ranges["expected"] > 0)
    return flags


def outside(ranges: Arrays, levels: Floats) -> Flags:
    flags: Flags = (levels < ranges["low"]) | (levels > ranges["high"])
    return flags


def drift(ranges: Arrays, recent: Floats) -> Floats:
    """Standard deviations from the training mean."""
    scores: Floats = (recent - ranges["mean"]) / ranges["spread"]
    return scores
