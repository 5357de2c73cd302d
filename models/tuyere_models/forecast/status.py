"""Why an estimate is degraded or unavailable."""

import math

import numpy as np

from tuyere_models.block import UNSTEADY, State
from tuyere_models.forecast import ranges
from tuyere_models.forecast.target import Situation, Target
from tuyere_plant.arrays import Arrays, Codes, Flags, Floats
from tuyere_plant.furnace import Furnace

INFLUENTIAL = 0.03
"""The share of a model's movement that makes an input influential."""
_NAMED = 3


def input_doubts(furnace: Furnace, trained: Arrays, influence: Floats, levels: Floats) -> dict[int, list[str]]:
    """By row: inputs that the model relies on and that are missing, or well outside what it was trained on."""
    checks = {
        "missing": ranges.missing(trained, levels) & (influence > 0),
        "outside the training range": ranges.outside(trained, levels) & (influence >= INFLUENTIAL),
    }
    doubts: dict[int, list[str]] = {}
    for problem, flags in checks.items():
        for row in dict.fromkeys(flags.nonzero()[0].tolist()):
            doubts.setdefault(row, []).append(f"{problem}: {_names(furnace, flags[row])}")
    return doubts


def reasons(
    target: Target, states: Codes, situation: Situation, trained: bool, doubts: dict[int, list[str]]
) -> list[list[str]]:
    """For each hour. One with no level has the one reason why it is unavailable."""
    found = []
    columns = (states, situation.level, situation.age, situation.overdue, situation.doubted)
    for row, (state, level, age, overdue, doubted) in enumerate(zip(*(c.tolist() for c in columns), strict=True)):
        if math.isnan(level):
            found.append([UNSTEADY[state] if state == State.STOPPED else _silence(target, age)])
            continue
        why = [] if trained else [f"no trained model: {'smoothed assays' if target.tag else 'persistence'}"]
        if state in UNSTEADY:
            why.append(UNSTEADY[state])
        if overdue:
            why.append(_silence(target, age))
        if doubted:
            why.append(f"the latest {target.label} is far from those before it")
        found.append(why + (["no process data"] if state == State.NO_DATA else doubts.get(row, [])))
    return found


def _silence(target: Target, age: float) -> str:
    what = f"{target.label} assay" if target.tag else "valid GUR"
    return f"no recent {what}" if math.isinf(age) else f"no {what} for {age:.0f} h"


def _names(furnace: Furnace, flags: Flags) -> str:
    names = [furnace.tags[column].name for column in np.flatnonzero(flags)]
    more = len(names) - _NAMED
    return ", ".join(names[:_NAMED]) + (f" and {more} more" if more > 0 else "")
