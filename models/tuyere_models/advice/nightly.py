"""When advice is due, and the advice itself."""

import zlib
from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np
from msgspec.structs import replace

from tuyere_models.advice.advisor import why_unusable
from tuyere_models.advice.front import PACK, front_points, settings
from tuyere_models.advice.gate import objection
from tuyere_models.advice.layout import Layout
from tuyere_models.advice.outlook import Outlook, known
from tuyere_models.advice.recommendation import Gain, Recommendation
from tuyere_models.advice.situation import Situation
from tuyere_models.advice.track_record import track_record
from tuyere_models.block import Block
from tuyere_models.mogwo.search import minimise
from tuyere_plant.arrays import Arrays, Floats
from tuyere_plant.clock import HOUR, instant, local, milliseconds, rfc3339, utc_name
from tuyere_plant.furnace import Furnace


def nights(furnace: Furnace, hours: Block) -> list[int]:
    """The rows whose hour holds the nightly time: one a local date, also where a clock change skips or repeats it."""
    if not len(hours) or not furnace.advice.enabled:
        return []
    first, last = local(hours.end[0] - 2 * HOUR, furnace.zone).date(), local(hours.end[-1], furnace.zone).date()
    rows = set()
    for day in range((last - first).days + 1):
        due = instant(datetime.combine(first + timedelta(days=day), furnace.advice.at, furnace.zone))
        row = int(hours.end.searchsorted(due))
        if row < len(hours) and hours.end[row] - HOUR < due:
            rows.add(row)
    return sorted(rows)


def advise(
    furnace: Furnace, advisor: Arrays | None, hour: Block, model_id: str, earlier: Sequence[Recommendation]
) -> Recommendation:
    """Always answers, and with the same answer to the same arguments. `earlier` is previous nights, oldest first."""
    layout, time = Layout.of(furnace), int(hour.end[0])
    now = Situation.of(furnace, layout, hour)
    hold = Recommendation(
        id=f"{furnace.id}/{utc_name(time)}",
        furnace=furnace.id,
        time=rfc3339(time, furnace.zone),
        expires=rfc3339(time + milliseconds(furnace.advice.valid_for), furnace.zone),
        model=model_id,
        objective=layout.objective,
        verdict="hold",
        reason="",
        level=known(now.level) if now.measured and not now.obstacle else None,
        settings=settings(furnace, now.values, now.values),
        expected=None,
    )
    if (cause := why_unusable(furnace, layout, advisor) or now.why_unassessable(layout)) or not advisor:
        return replace(hold, reason=f"Hold: {cause}.")
    outlook = Outlook.at(furnace, advisor, hour, earlier)
    return _search(outlook, replace(hold, expected=outlook.expected(outlook.no_move)), earlier)


def _search(outlook: Outlook, hold: Recommendation, earlier: Sequence[Recommendation]) -> Recommendation:
    found = minimise(outlook.problem(), np.random.default_rng(zlib.crc32(hold.id.encode())), PACK)
    moves = outlook.limits.practical(found.positions)
    if not found.feasible:
        broken = outlook.limits.broken(outlook.assess(moves[:1]).excess[0])
        cause = outlook.now.obstacle or f"no settings within a day's move meet every limit ({'; '.join(broken)})"
        return replace(hold, reason=f"Hold: {cause}.")
    move, front = front_points(outlook, moves)
    best, expected = outlook.assess(move[None]), outlook.expected(move)
    hold = replace(hold, front=front, best_gain=expected.gain, binding=outlook.limits.binding(best.excess[0]))
    if expected.gain is None:
        return replace(hold, reason=f"Hold: {outlook.now.obstacle or 'the current settings are the best found'}.")
    record = track_record(outlook.layout, [*earlier, hold])
    if against := outlook.now.obstacle or objection(outlook, expected.gain, record):
        return replace(hold, reason=f"Hold: {against}.")
    advised = settings(outlook.furnace, outlook.now.values, outlook.now.values + best.changes[0])
    reason = _instruction(outlook, move, expected.gain)
    return replace(hold, verdict="move", reason=reason, settings=advised, expected=expected)


def _instruction(outlook: Outlook, move: Floats, gain: Gain) -> str:
    layout, steps = outlook.layout, []
    for column, step in zip(layout.free, move, strict=True):
        tag = outlook.furnace.tags[column]
        size = np.format_float_positional(abs(step) / tag.factor * tag.scale, 3, fractional=False, trim="-")
        if step:
            steps.append(f"{tag.label} {'up' if step > 0 else 'down'} {size} {tag.unit}".rstrip())
    return (
        f"Move: {', '.join(steps)}. By the furnace's history, which is not a trial, {layout.label} should "
        f"{'rise' if layout.sense > 0 else 'fall'} by {layout.amount(gain.value)} "
        f"(90 % interval {layout.amount(gain.lower)} to {layout.amount(gain.upper)})."
    )
