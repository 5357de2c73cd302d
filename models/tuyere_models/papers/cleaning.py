"""The GUR paper's two ways of finding extreme outliers, and its linear interpolation.

The paper cleans the whole record at once. Here the bounds come from the training rows, and a later gap holds the last
value, because interpolating it would show a forecast its own future.
"""

from collections.abc import Callable

import numpy as np

from tuyere_plant.arrays import Floats

Bounds = Callable[[Floats], tuple[float, float]]


def box_plot(values: Floats) -> tuple[float, float]:
    low, high = np.quantile(values, (0.25, 0.75))
    return low - 3 * (high - low), high + 3 * (high - low)


def three_sigma(values: Floats) -> tuple[float, float]:
    return values.mean() - 3 * values.std(), values.mean() + 3 * values.std()


RULES: dict[str, Bounds] = {"box plot": box_plot, "3-sigma": three_sigma}


def clean(table: Floats, training_rows: int, rule: Bounds) -> Floats:
    """`table` is (hours, columns). A column with no training value comes back all NaN."""
    cleaned, rows = np.full_like(table, np.nan), np.arange(len(table))
    for column, values in enumerate(table.T):
        known = values[:training_rows][~np.isnan(values[:training_rows])]
        if len(known):
            low, high = rule(known)
            kept = (values >= low) & (values <= high)
            early = np.flatnonzero(kept[:training_rows])
            cleaned[:, column] = values[np.maximum.accumulate(np.where(kept, rows, 0))]
            cleaned[:training_rows, column] = np.interp(rows[:training_rows], early, values[early])
    return cleaned
