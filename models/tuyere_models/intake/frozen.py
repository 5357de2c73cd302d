"""Frozen sensors: a value that repeats for longer than its own tag's habits explain.

A steady set-point repeats all the time, so it is never frozen alone. It is when nearly every other tag stops with it,
which is a dead link. Zero is a real reading of a closed valve. Habits are those of full blast: on low wind a
regulated pressure can be far steadier, so no tag is newly called frozen then.
"""

import numpy as np

from tuyere_models.block import LAGS, State, Verdict
from tuyere_models.compiled import compiled
from tuyere_models.intake.outliers import FEWEST, KEPT, RANGE
from tuyere_plant.arrays import Codes, Floats, Ints

FROZEN_ODDS = 1e-5
"""A run of repeats is frozen once it is this unlikely for the tag."""
STEADY_SHARE, STEADY_CONTROL_SHARE = 0.15, 0.06
"""A tag that repeats in more of its hours than this is steady by nature."""
DEAD_LINK_ODDS, DEAD_LINK_SHARE = 1e-9, 0.8
LONGEST_LESSON = 4
"""One run teaches at most this many repeats, so that a long fault does not become a habit."""
REMEMBERED = 0.999

_REPEATS, _HOURS, _RUN, _SHOWN, _ODDS = range(5)
HABITS = 5
_FROZEN, _RUNNING = int(Verdict.FROZEN), int(State.RUNNING)


@compiled
def mark_frozen(
    past: Floats,
    verdicts: Codes,
    at: int,
    state: int,
    newest: Floats,
    counts: Floats,
    controls: Floats,
    gases: Ints,
    habits: Floats,
) -> None:
    """`newest` and `counts` are the last sample and the number of samples of each tag in the hour `at`."""
    gur = len(controls) - 1
    heard, repeating, together = 0, 0, 1.0
    for tag in range(gur + 1):
        value, run = newest[tag], habits[_RUN, tag]
        if value != value or value == 0:
            continue
        heard += 1
        if value == habits[_SHOWN, tag] and past[RANGE, tag, at] == 0:
            habits[_RUN, tag] += 1
            chance = (habits[_REPEATS, tag] + 1 / max(counts[tag], 1.0)) / (habits[_HOURS, tag] + 1)
            steady = chance > (STEADY_CONTROL_SHARE if controls[tag] > 0 else STEADY_SHARE)
            habits[_ODDS, tag] = 1.0 if steady or habits[_HOURS, tag] < FEWEST else chance ** habits[_RUN, tag]
            repeating += 1
            together *= habits[_ODDS, tag]
        else:
            habits[_REPEATS, tag] = REMEMBERED * habits[_REPEATS, tag] + min(run, LONGEST_LESSON)
            habits[_HOURS, tag] = REMEMBERED * habits[_HOURS, tag] + min(run, LONGEST_LESSON) + 1
            habits[_RUN, tag], habits[_SHOWN, tag] = 0, value
    dead_link = together < DEAD_LINK_ODDS and repeating >= DEAD_LINK_SHARE * heard
    for tag in range(gur + 1):
        run, hours = int(habits[_RUN, tag]), 0
        if run and newest[tag] == habits[_SHOWN, tag]:
            judged = state == _RUNNING or verdicts[tag, at - 1] == _FROZEN
            hours = run if judged and habits[_ODDS, tag] < FROZEN_ODDS else int(dead_link)
        for hour in range(at - min(hours, LAGS) + 1, at + 1):
            verdicts[tag, hour], past[KEPT, tag, hour] = _FROZEN, np.nan
            if tag == gases[0] or tag == gases[1]:
                verdicts[gur, hour], past[KEPT, gur, hour] = _FROZEN, np.nan
