"""What is known about a lab target, such as phosphorus, as an hour closes."""

import numpy as np

from tuyere_models.block import ASSAYS, Block
from tuyere_models.forecast.assays import LEVEL, Assays
from tuyere_models.forecast.memory import Memory
from tuyere_models.forecast.process import FROM_USUAL, MOVES, Process
from tuyere_models.forecast.target import Situation, Target
from tuyere_plant.arrays import Floats, Ints
from tuyere_plant.furnace import Furnace
from tuyere_plant.signals import Role

_SUMMARIES = 4
"""Features an analysis tag."""
_DESCENT_HOURS = np.array([5.0, 8.0, 11.0, 15.0, 22.0])
"""Burden takes 5 to 8 h to descend and mixes in the hearth for 2 to 4 more. The assays already reflect the oldest."""
_HOURS_BACK = 10
_MOST_DETECTIONS = 32
_LAG_STEPS, _FARTHEST_STEPS = 1.5, 5.0
"""In usual steps between assays: how far the level may trail a new burden, and the old burden may pull."""
_USUAL_SILENCE = 4.0
_FADING_HOURS = 24.0


class LabView:
    def __init__(self, furnace: Furnace, target: Target, memory: Memory) -> None:
        self.target, self._memory = target, memory
        analyses = furnace.analysis_tags
        self._column = analyses.index(target.tag)
        self._materials = [column for column, tag in enumerate(analyses) if tag.role is Role.MATERIAL]
        self.inputs = [
            *(tag.name for tag in furnace.process_tags for _ in range(MOVES)),
            *["GUR"] * MOVES,
            *(tag.name for tag in analyses for _ in range(_SUMMARIES)),
            *[target.label] * 4,
        ]
        """What each column of `Situation.others` comes from."""

    def situation(self, hours: Block, process: Process, assays: Assays) -> Situation:
        target, rows = self.target, np.arange(len(hours))
        value, ages = assays.value[:, self._column], hours.assay_age[:, self._column]
        means = assays.means[:, self._column]
        age = np.where(np.isnan(ages[:, 0]), np.inf, ages[:, 0])
        step = np.abs(value[:, 0] - value[:, 1])
        smooth = self._memory.smooth("level", np.array([means[:, LEVEL], step]).T, (24.0, 72.0))
        volatility, slow = smooth[:, 0, 1], smooth[:, 1, :1]
        level = np.where(process.blowing & (age <= target.stale_after), _level(means, volatility), np.nan)
        hourly, counts = hourly_assays(value, ages, max(_HOURS_BACK, target.patience))
        last = hourly[rows, (counts > 0).argmax(axis=1)]
        known = hourly[:, : target.patience].copy()
        known[:, : target.settling] = np.nan

        past = [means[:, :LEVEL], means[:, LEVEL + 1 :], slow, value[:, :6], hourly[:, :_HOURS_BACK], _deciles(value)]
        reach = _FARTHEST_STEPS * volatility[:, None]
        own = np.minimum(np.maximum(np.concatenate(past, axis=1) - level[:, None], -reach), reach)
        fresh = (value[:, 0] - level) * np.exp(-2 * age)
        tapping = [np.minimum(age, _USUAL_SILENCE), counts[:, 0], counts[:, 1], counts[:, :6].sum(axis=1)]
        others = [process.moves.reshape(len(hours), -1), self._analyses(hours, assays), np.array(tapping).T]
        usual_gap = np.fmax.reduce(ages, axis=1) / np.maximum((ages >= 0).sum(axis=1) - 1, 1)
        return Situation(
            level=level,
            last=np.where(np.isnan(last), value[:, 0], last),
            age=age,
            overdue=np.maximum(age - target.settling - np.fmin(np.fmax(2 * usual_gap, _USUAL_SILENCE), 36.0), 0),
            doubted=value[:, 0] != hours.assay[:, self._column, 0],
            known=known,
            own=np.concatenate([own, fresh[:, None]], axis=1),
            others=np.concatenate(others, axis=1),
            volatility=volatility,
            rhythm=np.zeros(len(hours)),
        )

    def _analyses(self, hours: Block, assays: Assays) -> Floats:
        """Each lab tag against its own level, fading with age. Each material as it is reaching the hearth."""
        summaries = assays.means.copy()
        summaries[:, :, LEVEL] = assays.value[:, :, 0]
        summaries -= assays.means[:, :, LEVEL, None]
        summaries *= np.exp(-hours.assay_age[:, :, :1] / _FADING_HOURS)
        for column in self._materials:
            charged = (hours.assay_age[:, column, None] < _DESCENT_HOURS[:, None]).sum(axis=2).clip(max=ASSAYS - 1)
            grades = np.take_along_axis(assays.value[:, column], charged, axis=1)
            summaries[:, column] = grades[:, :-1] - grades[:, -1:]
        return summaries.reshape(len(hours), -1)


def network_columns(furnace: Furnace) -> tuple[Ints, Ints, Ints]:
    """Where `Situation.others` has SERCAM's operations, analyses and detections."""
    is_control = np.array([tag.role is Role.CONTROL for tag in furnace.process_tags])
    moved = np.arange(len(is_control)) * MOVES + FROM_USUAL
    analyses = (len(is_control) + 1) * MOVES + np.arange(len(furnace.analysis_tags)) * _SUMMARIES + 1
    return moved[is_control], analyses, moved[~is_control][:_MOST_DETECTIONS]


def _level(means: Floats, volatility: Floats) -> Floats:
    """The mean over some hours, drawn after the faster one when the two part."""
    fast, reach = means[:, LEVEL - 1], np.where(np.isnan(volatility), np.inf, _LAG_STEPS * volatility)
    level: Floats = np.minimum(np.maximum(means[:, LEVEL], fast - reach), fast + reach)
    return level


def hourly_assays(values: Floats, ages: Floats, back: int) -> tuple[Floats, Floats]:
    """The mean and number of the results sampled in each hour and in those before it: (hours, back) each."""
    row, result = np.nonzero((ages < back) & ~np.isnan(values))
    cells, size = row * back + ages[row, result].astype(np.int64), len(values) * back
    counts = np.bincount(cells, minlength=size).astype(np.float64)
    means = np.bincount(cells, values[row, result], size) / np.where(counts > 0, counts, np.nan)
    return means.reshape(-1, back), counts.reshape(-1, back)


def _deciles(values: Floats) -> Floats:
    """The first, fifth and ninth of the results in view."""
    count = (~np.isnan(values)).sum(axis=1, keepdims=True)
    ranks = (count * np.array([0.1, 0.5, 0.9])).astype(np.int64)
    deciles: Floats = np.sort(values, axis=1)[np.arange(len(values))[:, None], ranks]
    return deciles
