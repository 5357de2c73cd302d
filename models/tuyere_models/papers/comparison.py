"""The sensor, persistence and the papers' methods, scored on the same hours of a backtest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tuyere_models.backtest import Backtest
from tuyere_models.block import GUR
from tuyere_models.forecast.target import targets
from tuyere_models.papers import gur, phosphorus
from tuyere_models.papers.cleaning import RULES
from tuyere_models.papers.measures import Measures, measure
from tuyere_models.scoring import Series
from tuyere_models.training import Progress, quietly
from tuyere_plant.arrays import Floats

FEWEST_HOURS = 48
"""With fewer measured hours to learn from, a paper's rows are left out."""
_NORMAL = np.array([NormalDist().inv_cdf((draw + 0.5) / 50) for draw in range(50)])
_SIGMAS_IN_INTERVAL = 2 * NormalDist().inv_cdf(0.95)


@dataclass(frozen=True)
class Row:
    target: str
    """A key of `Backtest.series`."""
    method: str
    measures: Measures
    note: str = ""


_Entry = tuple[str, str, Floats, str]
"""A target, a method, its (hours, draws) estimates, and a note."""


def compare(result: Backtest, progress: Progress = quietly) -> list[Row]:
    """By target, with the sensor first. An hour that the sensor left unanswered counts as persistence."""
    fitted: list[_Entry] = []
    expected = 3 * len(RULES) + 4 * ("phosphorus" in result.series)
    progress("Fitting the papers' models", 0)
    for entries in (_gur_entries(result), _phosphorus_entries(result)):
        for entry in entries:
            fitted.append(entry)
            progress("Fitting the papers' models", len(fitted) / expected)
    rows = []
    for name, series in result.series.items():
        scored = ~np.isnan(series.actual)
        papers = [(method, draws, note) for target, method, draws, note in fitted if target == name]
        baselines = [("Tuyere", _draws(series), ""), ("persistence", series.last[:, None], "")]
        for method, draws, note in baselines + papers if scored.any() else []:
            rows.append(Row(name, method, measure(draws[scored], series.actual[scored]), note))
    return rows


def table(rows: Sequence[Row]) -> list[list[str]]:
    """A header and then the rows, as text."""
    lines = [["Target", "Method", "Hours", "R2", "MAE", "RMSE", "Hit rate", "CRPS"]]
    for row in rows:
        found, is_gur = row.measures, row.target in ("gur_1h", "gur_2h", "gur_3h")
        mae, rmse, crps = (f"{figure:#.3g}" for figure in (found.mae, found.rmse, found.crps))
        r2, hits = "" if np.isnan(found.r2) else f"{found.r2:.3f}", f"{found.hit_rate:.1%}" if is_gur else ""
        lines.append([row.target, row.method, str(found.hours), r2, mae, rmse, hits, crps])
    return lines


def _draws(series: Series) -> Floats:
    """Each estimate as a normal distribution with the width of its 90 % interval."""
    draws = series.value[:, None] + (series.upper - series.lower)[:, None] / _SIGMAS_IN_INTERVAL * _NORMAL
    return np.where(np.isnan(draws), series.last[:, None], draws)


def _gur_entries(result: Backtest) -> Iterator[_Entry]:
    hourly = result.hours.raw[:, 0]
    labels = [*(tag.name for tag in result.furnace.process_tags), "GUR"]
    if np.isfinite(hourly[: result.first, GUR]).sum() >= FEWEST_HOURS:
        for name, rule in RULES.items():
            for one in gur.forecasts(hourly, result.first, rule):
                note = f"C {one.penalty:g}, gamma {one.gamma:g}; inputs: {', '.join(labels[at] for at in one.inputs)}"
                yield f"gur_{one.ahead}h", f"SVR, {name}", one.value[:, None], note


def _phosphorus_entries(result: Backtest) -> Iterator[_Entry]:
    for target in (target for target in targets(result.furnace) if target.name == "phosphorus"):
        assays = phosphorus.next_assays(result.furnace, target, result.hours[: result.first])
        inputs = phosphorus.paper_inputs(result.furnace, result.hours, result.first)
        if np.isfinite(assays).sum() >= FEWEST_HOURS and inputs.operations.shape[1]:
            for method, draws in phosphorus.estimates(inputs, assays):
                yield target.name, method, draws, ""
