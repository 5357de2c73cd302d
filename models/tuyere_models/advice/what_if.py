"""What the advisor expects of settings that someone proposes."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from tuyere_models.advice.advisor import why_unusable
from tuyere_models.advice.front import settings
from tuyere_models.advice.gate import doubt
from tuyere_models.advice.layout import Layout, is_derived, signal
from tuyere_models.advice.outlook import Outlook, rounded
from tuyere_models.advice.recommendation import Expected, Objective, Setting
from tuyere_models.advice.situation import Situation
from tuyere_models.block import Block
from tuyere_plant.arrays import Arrays, Floats
from tuyere_plant.clock import rfc3339
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace, Tag

_AT_THE_LIMIT = 0.005  # the search stays a rounding error inside each limit, but a proposal may sit on it


class WhatIf(Struct, frozen=True):
    furnace: str
    time: str
    objective: Objective
    settings: dict[str, Setting]
    """`advised` holds the proposed value, or for a derived control the one that would follow."""
    current: Expected
    expected: Expected
    broken: tuple[str, ...]
    """The limits on advice that the settings would pass."""
    supported: bool
    """Whether the change, for better or worse, has the evidence that nightly advice needs."""
    reason: str


def what_if(furnace: Furnace, advisor: Arrays | None, hour: Block, proposed: Mapping[str, float]) -> WhatIf:
    """`proposed` holds values in the tags' own units, by tag or signal name. Other controls stay as they are."""
    layout = Layout.of(furnace)
    cause = why_unusable(furnace, layout, advisor) or Situation.of(furnace, layout, hour).why_unassessable(layout)
    if cause or not advisor:
        raise InputError(f"cannot evaluate settings: {cause}")
    outlook = Outlook.at(furnace, advisor, hour)
    move, now = _move(outlook, proposed), outlook.now
    prospects, expected = outlook.assess(move[None]), outlook.expected(move)
    broken = outlook.limits.broken(prospects.excess[0] - _AT_THE_LIMIT)
    caveat = now.obstacle or ("the settings are outside the limits on advice" if broken else None)
    caveat = caveat or (doubt(outlook, expected.gain) if expected.gain else "the settings are the current ones")
    return WhatIf(
        furnace=furnace.id,
        time=rfc3339(int(hour.end[0]), furnace.zone),
        objective=layout.objective,
        settings=settings(furnace, now.values, now.values + prospects.changes[0]),
        current=outlook.expected(outlook.no_move),
        expected=expected,
        broken=broken,
        supported=caveat is None,
        reason=f"Not supported: {caveat}." if caveat else "Supported by the furnace's history, which is not a trial.",
    )


def _move(outlook: Outlook, proposed: Mapping[str, float]) -> Floats:
    tags = [outlook.furnace.tags[column] for column in outlook.layout.free]
    places = [_place(outlook.furnace, tags, name) for name in proposed]
    move = outlook.no_move.copy()
    for place, value in zip(places, proposed.values(), strict=True):
        tag, current = tags[place], outlook.now.values[outlook.layout.free[place]]
        if places.count(place) > 1:
            raise InputError(f'"{tag.name}" is given twice')
        low, high = np.clip(tag.plausible, -1e30, 1e30)
        if not low <= tag.to_standard(value) <= high:
            plausible = f"{tag.to_own(low):g} to {tag.to_own(high):g} {tag.own_unit}".rstrip()
            raise InputError(f'"{tag.name}" cannot be {value:g}: its plausible range is {plausible}')
        if np.isnan(current):
            raise InputError(f'"{tag.name}" has no recent value to move from')
        if value != rounded(tag.to_own(current)):  # the current value, as messages show it, is no move
            move[place] = tag.to_standard(value) - current
    return move


def _place(furnace: Furnace, tags: list[Tag], name: str) -> int:
    column = furnace.columns.get(name, furnace.signal_columns.get(name))
    tag = None if column is None else furnace.tags[column]
    if tag in tags:
        return tags.index(tag)
    problem = "follows from the other controls" if tag and is_derived(tag) else "is not a control"
    names = (free.name if signal(free) in ("", free.name) else f"{free.name} ({signal(free)})" for free in tags)
    raise InputError(f'"{name}" {problem}; choose from {", ".join(names)}')
