"""The 3-sigma rule, for hours and for lone samples, and the evidence that overrules it.

An hour is judged twice. When it closes there is only the past: it is suspect if it is three sigma from both the
window's mean and the last good value, or six from the last. An hour later it is suspect only if it stands out from both
neighbours, so a level that persists is always accepted. Either time, a suspect is real if other instruments moved with
it. Every statistic comes from the window alone, so a wild value leaves no trace once it has passed out.
"""

import numpy as np

from tuyere_models.block import Verdict
from tuyere_models.compiled import compiled
from tuyere_plant.arrays import Codes, Floats, Ints

WINDOW = 48
FEWEST = 12
"""Good hours in the window before anything is judged."""
SIGMAS = 3.0
LONE_RANGES = 2.0
"""A sample is lone when this many of the tag's usual hourly ranges separate it from the rest of its hour."""
RELATIVE_FLOOR = 0.002
SET_POINT_SHARE, SET_POINT_NOISES = 0.25, 15
"""A control's step is not suspect as it happens if within this share of its level and this many of its noise floors."""
WITNESS_SHARE = 0.25
"""A witness must have moved by three sigma, and by this share of the suspect's move."""
WILD = 1000.0
"""No witness excuses a move of this many thresholds. A fall to zero is under 200."""
GUR_SHARE = 2 / 3
"""GUR goes with a bad gas only if it moved by two sigma itself: dilution leaves the ratio sound."""

RAW, KEPT, RANGE = range(3)
"""Planes of `past` (plane, tag, hour): the mean, the value to use or NaN, and the range of the samples."""
FACTS = 11
FINAL, LONE, GAP, REST, MEAN, SPREAD, STEP, USUAL_RANGE, LAST, MOVE, DOUBT = range(FACTS)
"""Rows of `facts` (row, tag), about the hour being judged: its final sample; its most isolated one, the signed gap to
the nearest other, and the others' mean; the window's mean, sigma, usual step, usual range and last good value; how far
the tag moved, in thresholds; and what is in doubt."""

_NOTHING, _ONE_SAMPLE, _WHOLE_HOUR = range(3)
_GOOD, _OUTLIER = int(Verdict.GOOD), int(Verdict.OUTLIER)
_SIGMA_PER_MEAN_STEP = 1.25


@compiled
def describe_window(past: Floats, tag: int, at: int, oldest: int, floor: float, facts: Floats) -> None:
    """Steps and ranges are capped at three times their mean, so that one upset does not blind the next two days."""
    count, total, squares, step, spread, last = 0, 0.0, 0.0, np.inf, np.inf, np.nan
    for _ in range(2):
        count, total, squares, steps, ranges, newer = 0, 0.0, 0.0, 0.0, 0.0, np.nan
        for older in range(at - 1, oldest - 1, -1):
            value = past[KEPT, tag, older]
            if value == value:
                if count == 0:
                    last = newer = value
                count += 1
                total += value - last
                squares += (value - last) ** 2
                steps += min(abs(value - newer), 3 * step)
                ranges += min(past[RANGE, tag, older], 3 * spread) if value == past[RAW, tag, older] else 0.0
                newer = value
        step, spread = steps / count, ranges / count
    floor = max(floor, RELATIVE_FLOOR * abs(last))
    facts[LAST, tag] = last if count >= FEWEST and max(floor, step) > 0 else np.nan
    facts[MEAN, tag] = last + total / count
    facts[SPREAD, tag] = max(np.sqrt(max(squares / count - (total / count) ** 2, 0.0)), floor)
    facts[STEP, tag], facts[USUAL_RANGE, tag] = max(_SIGMA_PER_MEAN_STEP * step, floor), max(spread, floor)


@compiled
def judge(past: Floats, verdicts: Codes, at: int, after: int, controls: Floats, gases: Ints, facts: Floats) -> None:
    """Sets each tag's verdict and kept value in the hour `at`. `after` is the next hour, or `at` until that closes.

    `controls` holds each control's largest ordinary step, and zero for other tags. `gases` are CO, CO2 and H2.
    """
    gur = len(controls) - 1
    co, co2, h2 = gases[0], gases[1], gases[2]
    for tag in range(gur + 1):
        facts[MOVE, tag] = facts[DOUBT, tag] = 0
        if (verdicts[tag, at] == _GOOD or verdicts[tag, at] == _OUTLIER) and facts[LAST, tag] == facts[LAST, tag]:
            _weigh(past, tag, at, after, controls[tag], facts)
            verdicts[tag, at], past[KEPT, tag, at] = _GOOD, past[RAW, tag, at]
    # An upset trades CO2 for CO. A fault moves one gas, or dilutes them all.
    traded = WITNESS_SHARE < -facts[MOVE, co] / facts[MOVE, co2] < 1 / WITNESS_SHARE
    for tag in range(gur + 1):
        doubt, size = facts[DOUBT, tag], abs(facts[MOVE, tag])
        if tag == gur:
            doubt = max(facts[DOUBT, co], facts[DOUBT, co2]) if size > GUR_SHARE else 0.0
        elif doubt:
            # The more tags there are, the more of them move by chance.
            needed = (2 if gur > 8 and controls[tag] == 0 else 1) + gur // 50
            for other in range(gur):
                speaks = other != tag and other != co2 and (traded or (other != co and other != h2))
                needed -= speaks and abs(facts[MOVE, other]) > max(1.0, WITNESS_SHARE * size)
            if (needed <= 0 and size < WILD) or (traded and (tag == co or tag == co2)):  # noqa: SIM109
                doubt = facts[DOUBT, tag] = 0.0
        if doubt:
            verdicts[tag, at] = _OUTLIER
            past[KEPT, tag, at] = facts[REST, tag] if doubt == _ONE_SAMPLE else np.nan


@compiled
def _beyond(value: float, one: float, other: float) -> float:
    """The signed distance from the span between two levels."""
    return value - min(max(value, min(one, other)), max(one, other))


@compiled
def _weigh(past: Floats, tag: int, at: int, after: int, control: float, facts: Floats) -> None:
    last, following = facts[LAST, tag], past[RAW, tag, after]
    settled = after > at and following == following
    following = following if settled else last
    allowed = 0.0 if settled else min(control, SET_POINT_SHARE * abs(last))

    gap = facts[GAP, tag]
    apart = _beyond(facts[LONE, tag], last, following)
    apart -= _beyond(apart, 0.0, gap)
    lone = apart / (LONE_RANGES * max(facts[USUAL_RANGE, tag], past[RANGE, tag, at] - abs(gap)))
    is_lone = abs(lone) > 1 and (abs(apart) > allowed or facts[LONE, tag] != facts[FINAL, tag])

    value = facts[REST, tag] if is_lone else past[RAW, tag, at]
    step = _beyond(value, last, following)
    move = step / (SIGMAS * facts[STEP, tag])
    unusual = abs(value - facts[MEAN, tag]) > SIGMAS * facts[SPREAD, tag]
    is_outlier = abs(move) > (1 if unusual or settled else 2) and abs(step) > allowed
    facts[MOVE, tag] = lone if abs(lone) > abs(move) else move
    facts[DOUBT, tag] = _WHOLE_HOUR if is_outlier else _ONE_SAMPLE if is_lone else _NOTHING
