"""The maximal information coefficient, by the usual approximation.

One axis is cut into bins of equal count, and dynamic programming finds the other's best cuts among a few times as many
candidates as it may use. MIC is the greatest normalised mutual information over grids of at most n^0.6 cells.
"""

import numpy as np

from tuyere_plant.arrays import Floats, Ints

GRID_EXPONENT = 0.6
CANDIDATES_PER_BIN = 3


def mic(x: Floats, y: Floats) -> float:
    """From 0 for independence to 1 for a noiseless function of any shape. Small samples read high."""
    cells = max(4, int(len(x) ** GRID_EXPONENT))
    ranks = [np.searchsorted(np.sort(values), values) for values in (x, y)]  # ties share a rank, and so a bin
    return max(
        _best_grid(free, fixed, rows, cells // rows)
        for free, fixed in (ranks, ranks[::-1])
        for rows in range(2, cells // 2 + 1)
    )


def _best_grid(free: Ints, fixed: Ints, rows: int, most_columns: int) -> float:
    """Over grids with `rows` equal bins of `fixed`, and up to `most_columns` chosen bins of `free`."""
    count, candidates = len(free), CANDIDATES_PER_BIN * most_columns
    cells = (free * candidates // count + 1) * rows + fixed * rows // count
    below = np.bincount(cells, minlength=(candidates + 1) * rows).reshape(-1, rows).cumsum(axis=0)
    between = np.abs(below - below[:, None])
    n_log_n = np.arange(count + 1) * np.log(np.arange(count + 1).clip(min=1))
    # What is left unknown about `fixed` in a column from one cut to another.
    entropy = n_log_n[between.sum(axis=2)] - n_log_n[between].sum(axis=2)
    entropy[np.tril_indices(candidates + 1, -1)] = np.inf
    least, best = entropy[0], 0.0
    for columns in range(2, most_columns + 1):
        least = (least[:, None] + entropy).min(axis=0)
        best = max(best, (entropy[0, -1] - least[-1]) / count / np.log(min(columns, rows)))
    return float(best)
