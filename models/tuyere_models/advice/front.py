"""The search, and its result as the message shows it."""

import numpy as np

from tuyere_models.advice.layout import is_derived
from tuyere_models.advice.outlook import Outlook, known, rounded
from tuyere_models.advice.recommendation import FrontPoint, Setting
from tuyere_models.mogwo.pareto import non_dominated
from tuyere_models.mogwo.search import Pack
from tuyere_plant.arrays import Floats
from tuyere_plant.furnace import Furnace
from tuyere_plant.signals import Role

PACK = Pack(wolves=100, rounds=30, archive=30, divisions=15)


def front_points(outlook: Outlook, moves: Floats) -> tuple[Floats, tuple[FrontPoint, ...]]:
    """The move with the best mean, and the points that no other dominates once their figures are rounded."""
    prospects = outlook.assess(moves)
    values = outlook.now.values + prospects.changes
    figures = np.vectorize(rounded)([outlook.now.level + prospects.change, prospects.sd, values[:, outlook.layout.gur]])
    rows = non_dominated(outlook.objectives(*figures))
    points = []
    for row in rows:
        mean, sd, gur = figures[:, row].tolist()
        controls = settings(outlook.furnace, outlook.now.values, values[row])
        advised = {name: control.advised for name, control in controls.items() if control.advised is not None}
        points.append(FrontPoint(mean, sd, known(gur), advised))
    return moves[rows[0]], tuple(points)


def settings(furnace: Furnace, current: Floats, advised: Floats) -> dict[str, Setting]:
    """Every control, from two rows of process values."""
    return {
        tag.name: Setting(known(tag.to_own(current[c])), known(tag.to_own(advised[c])), tag.own_unit, is_derived(tag))
        for c, tag in enumerate(furnace.process_tags)
        if tag.role is Role.CONTROL
    }
