"""Gathers a backtest's tables and figures into the page."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
from jinja2 import Environment, StrictUndefined

from tuyere_models.backtest import Backtest
from tuyere_models.block import GUR, State, Verdict
from tuyere_models.papers.cleaning import RULES, clean
from tuyere_models.papers.comparison import Row, table
from tuyere_models.report.plots import error_plot, forecast_plot, violin_plot
from tuyere_models.scoring import Score, score_table
from tuyere_plant.clock import local

MOST_VIOLINS = 40


@dataclass(frozen=True)
class Violin:
    label: str
    image: str
    altered: float
    """The share of measured hours that the sensor set aside or mended as they closed."""


def render(result: Backtest, papers: Sequence[Row]) -> str:
    """The page needs no network and runs no script."""
    zone, ends = result.furnace.zone, result.hours.end[result.first :]
    scores = score_table(result.series)
    figures = {
        name: (forecast_plot(series, ends, zone), error_plot(series, ends, zone))
        for name, series in result.series.items()
        if name in scores
    }
    template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["when"] = lambda time: local(time, zone).strftime("%Y-%m-%d %H:%M")
    environment.filters["title_of"] = lambda name: _TITLES.get(name, name)
    return environment.from_string(template).render(
        result=result,
        ends=ends,
        scores=scores,
        papers=table(papers),
        notes=[row for row in papers if row.note],
        breakdowns=_breakdowns(result),
        figures=figures,
        violins=_violins(result),
        violins_left_out=max(0, len(result.furnace.process_tags) + 1 - MOST_VIOLINS),
    )


_TITLES = {
    "gur_1h": "GUR, 1 h ahead",
    "gur_2h": "GUR, 2 h ahead",
    "gur_3h": "GUR, 3 h ahead",
    "gur": "GUR, 1 to 3 h",
    "phosphorus": "Phosphorus",
}


def _breakdowns(result: Backtest) -> dict[str, list[tuple[str, str, Score]]]:
    """For each way of grouping the hours: a target, a group and its score, with GUR's horizons taken together."""
    later = result.hours[result.first :]
    groupings = {
        "Month": np.array([local(end, result.furnace.zone).strftime("%Y-%m") for end in later.end]),
        "Operating state": np.array([state.name.lower().replace("_", " ") for state in State])[later.state],
    }
    shown = ["gur", *list(result.series)[3:]]
    found = {}
    for title, groups in groupings.items():
        tables = {group: score_table(result.series, groups == group) for group in dict.fromkeys(groups.tolist())}
        found[title] = [(name, group, one[name]) for name in shown for group, one in tables.items() if name in one]
    return found


def _violins(result: Backtest) -> list[Violin]:
    """Over the whole history, as the paper draws them. GUR comes first."""
    hours, tags = result.hours, result.furnace.process_tags
    raw = hours.raw[:, 0]
    versions = [raw, *(clean(raw, len(raw), rule) for rule in RULES.values()), hours.clean[:, 0]]
    columns = [(GUR, "GUR", "%"), *((column, tag.label, tag.standard_unit) for column, tag in enumerate(tags))]
    violins = []
    for column, label, unit in columns[:MOST_VIOLINS]:
        if (measured := ~np.isnan(raw[:, column])).any():
            altered = float((hours.verdict[measured, 0, column] != Verdict.GOOD).mean())
            image = violin_plot([version[:, column] for version in versions], "" if unit == "1" else unit)
            violins.append(Violin(label, image, altered))
    return violins
