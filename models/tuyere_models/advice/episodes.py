"""History as natural experiments: at each hour, how the controls moved, and how the objective then changed.

The level of phosphorus drifts with the burden for weeks, so only changes over hours say anything about the controls.
"""

from dataclasses import dataclass

import numpy as np

from tuyere_models.advice.layout import Layout
from tuyere_models.block import Block, State
from tuyere_plant.arrays import Floats, Ints
from tuyere_plant.clock import HOUR

WINDOW = 12
"""Hours averaged before a move, and again after it."""
_SETTLING = 8  # hours skipped between the two windows
_RESPONSE_HOURS = {"phosphorus": 4.0, "gur": 1.5}  # the hearth mixes; the gas answers at once
_DESCENT_HOURS = 7
_MOST_DETECTIONS = 24
_SPAN = WINDOW + _SETTLING


@dataclass(frozen=True)
class Episodes:
    """One row for each hour with a running furnace around it, oldest first. Changes are after minus before."""

    outcome: Floats
    moves: Floats
    """Of the free controls, as the objective would feel them."""
    settings: Floats
    """Of the free controls, halfway through the move."""
    next_moves: Floats
    """The moves that followed the outcome, and so cannot have caused it."""
    circumstances: Floats
    """What was known before the move and might have prompted it, and changes in the burden. NaN where unknown."""
    heat: Floats
    """Changes in the hearth's heat alongside the outcome."""
    materials: Floats
    detections: Floats
    """Changes of `detection_columns`."""
    detection_columns: Ints


def find_episodes(layout: Layout, hours: Block) -> Episodes:
    running = hours.state == State.RUNNING
    process = np.where(running[:, None], hours.clean[:, 0], np.nan)
    measured = layout.phosphorus
    objective = process[:, layout.gur] if measured is None else _hourly_assays(hours, measured)
    objective = np.where(running, objective, np.nan)[:, None]
    columns = layout.detections[np.isfinite(process[:, layout.detections]).sum(axis=0) > running.sum() / 2]
    columns = columns if len(columns) <= _MOST_DETECTIONS else np.append(columns[: _MOST_DETECTIONS - 1], columns[-1])
    felt = _lagged(process, _RESPONSE_HOURS[layout.objective])
    controls, grades = felt[:, layout.free], hours.assay[:, layout.materials, 0]
    charged = _shifted(_lagged(grades, _RESPONSE_HOURS[layout.objective]), -_DESCENT_HOURS)
    state = np.hstack([process[:, columns], hours.assay[:, layout.labs, 0]])
    circumstances = [
        *(
            _departure(series, recent, usual)
            for series in (objective, controls)
            for recent, usual in ((4, 12), (12, 48))
        ),
        _departure(state, 6, 48),
        _change(charged),
        _departure(charged, 12, 48),
    ]
    heat = np.array([_hourly_assays(hours, column) for column in layout.heat]).reshape(-1, len(hours)).T
    outcome, moves = _change(objective)[:, 0], _change(controls)
    steady = _shifted(_mean(running[:, None] * 1.0, WINDOW + _SPAN), _SPAN)[:, 0] >= 0.85
    rows = steady & np.isfinite(outcome)
    return Episodes(
        outcome=outcome[rows],
        moves=moves[rows],
        settings=_mean(controls, WINDOW)[rows] + moves[rows] / 2,
        next_moves=_shifted(_change(process[:, layout.free]), _SPAN)[rows],
        circumstances=np.hstack(circumstances)[rows],
        heat=_change(heat)[rows],
        materials=grades[rows],
        detections=_change(felt[:, columns])[rows],
        detection_columns=columns,
    )


def _hourly_assays(hours: Block, column: int) -> Floats:
    """The mean of the results sampled in each hour, whenever they were reported."""
    newest_first = np.s_[::-1, column]
    values, ages = hours.assay[newest_first], hours.assay_age[newest_first]
    known = np.isfinite(values)
    sampled = np.rint(hours.end[::-1, None] - ages * HOUR)[known]
    times, first = np.unique(sampled, return_index=True)
    rows = np.searchsorted(hours.end, times)
    inside = (times > hours.end[0] - HOUR) & (rows < len(hours))
    total = np.bincount(rows[inside], values[known][first][inside], len(hours))
    count = np.bincount(rows[inside], minlength=len(hours))
    return np.where(count > 0, total / np.maximum(count, 1), np.nan)


def _change(series: Floats) -> Floats:
    before = _mean(series, WINDOW)
    return _shifted(before, _SPAN) - before


def _departure(series: Floats, recent: int, usual: int) -> Floats:
    return _mean(series, recent) - _mean(series, usual)


def _mean(series: Floats, hours: int) -> Floats:
    """Of the known values in the hours up to and including each row."""
    return _weighted_mean(series, np.ones(hours))


def _lagged(series: Floats, time_constant: float) -> Floats:
    """As seen through a well-mixed vessel."""
    return _weighted_mean(series, np.exp(-np.arange(round(4 * time_constant)) / time_constant))


def _weighted_mean(series: Floats, weights: Floats) -> Floats:
    means = np.full(series.shape, np.nan)
    for column, values in enumerate(series.T):
        known = np.isfinite(values)
        total, weight = (np.convolve(part, weights)[: len(values)] for part in (np.where(known, values, 0), known))
        np.divide(total, weight, out=means[:, column], where=weight > 0)
    return means


def _shifted(series: Floats, hours: int) -> Floats:
    """Each row takes the value so many hours later."""
    padded = np.pad(series, ((abs(hours), abs(hours)), (0, 0)), constant_values=np.nan)
    return padded[abs(hours) + hours :][: len(series)]
