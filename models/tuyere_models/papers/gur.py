"""The GUR paper's forecast: clean, select inputs by MIC, and fit an RBF support vector regression for each horizon."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from tuyere_models.block import GUR
from tuyere_models.papers.cleaning import Bounds, clean
from tuyere_models.papers.mic import mic
from tuyere_plant.arrays import Floats

MIC_THRESHOLD = 0.15
PENALTIES, GAMMAS = (1, 10, 100), (0.01, 0.1)
"""The grid holds every optimum in the paper's Table 3."""
VALIDATION_SHARE = 0.25
FITTING_HOURS, SEARCH_HOURS = 8760, 3000
"""The newest hours used. An SVR's cost grows faster than the square of its rows."""


@dataclass(frozen=True)
class Forecast:
    ahead: int
    value: Floats
    """Made at each hour after the training rows."""
    inputs: list[int]
    penalty: float
    gamma: float


def forecasts(hourly: Floats, first: int, rule: Bounds) -> Iterator[Forecast]:
    """`hourly` is (hours, columns) with GUR last. Each model is fitted once, on the rows before `first`."""
    table = clean(hourly, first, rule)
    training = table[max(0, first - FITTING_HOURS) : first]
    inputs = select_inputs(training[:-1], training[1:, GUR])
    for ahead in (1, 2, 3):
        x, y = training[:-ahead, inputs], training[ahead:, GUR]
        penalty, gamma = grid_search(x[-SEARCH_HOURS:], y[-SEARCH_HOURS:])
        yield Forecast(ahead, _fitted(x, y, penalty, gamma).predict(table[first:, inputs]), inputs, penalty, gamma)


def select_inputs(table: Floats, target: Floats) -> list[int]:
    """The columns whose MIC with the target passes the threshold, or else the best one."""
    scores = np.array([0.0 if np.isnan(values[0]) else mic(values, target) for values in table.T])
    return np.flatnonzero(scores > MIC_THRESHOLD).tolist() or [int(np.where(np.isnan(table[0]), -1, scores).argmax())]


def grid_search(x: Floats, y: Floats) -> tuple[float, float]:
    """The C and gamma that best predict the newest rows from the older ones."""
    cut = int(len(y) * (1 - VALIDATION_SHARE))

    def error(choice: tuple[float, float]) -> float:
        return float(((_fitted(x[:cut], y[:cut], *choice).predict(x[cut:]) - y[cut:]) ** 2).mean())

    return min(product(PENALTIES, GAMMAS), key=error)


def _fitted(x: Floats, y: Floats, penalty: float, gamma: float) -> Any:
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVR

    regressor = make_pipeline(StandardScaler(), SVR(kernel="rbf", C=penalty, gamma=gamma))
    return TransformedTargetRegressor(regressor, transformer=StandardScaler()).fit(x, y)
