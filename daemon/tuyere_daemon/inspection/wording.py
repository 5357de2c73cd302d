"""The findings in words, shared by the terminal and the page."""

from collections.abc import Iterator

import numpy as np

from tuyere_daemon.inspection.findings import Findings, Series, runs
from tuyere_models.block import State, Verdict
from tuyere_plant.clock import DAY, HOUR, MINUTE, SECOND, local
from tuyere_plant.names import listing

COLUMNS = ("Tag", "Unit", "Every", "Hours", "Lowest", "Median", "Highest")
_SPELLS_SHOWN = 3
_DURATIONS = ((DAY, "days", 3), (HOUR, "h", 1), (MINUTE, "min", 1), (SECOND, "s", 0))


def duration(span: int) -> str:
    size, name = next((size, name) for size, name, least in _DURATIONS if span >= least * size)
    return f"{round(span / size, 1):g} {name}"


def summary(findings: Findings) -> dict[str, list[str]]:
    def when(time: int) -> str:
        return local(time, findings.furnace.zone).strftime("%d %b %Y %H:%M")

    def spells(state: State) -> list[str]:
        found = findings.spells(state)
        total = f"{len(found)}, {duration(sum(stop - start for start, stop in found))} in all"
        longest = [f"{duration(stop - start)} from {when(start)}" for start, stop in found[:_SPELLS_SHOWN]]
        return [total, f"longest: {'; '.join(longest)}"] if found else ["none"]

    (first, last), notes = findings.span, findings.notes
    steps = sorted({tag.step for tag in findings.tags if tag.is_process and tag.step})
    sampling = [
        f"every {' or '.join(dict.fromkeys(map(duration, steps)))}" if steps else "too few process readings to say"
    ]
    if notes.repeated_stamps:
        sampling.append(f"{notes.repeated_stamps:,} repeats of a stamp were averaged")
    return {
        "Read": notes.tables,
        "Span": [f"{when(first)} to {when(last)}, {findings.furnace.zone} ({len(findings.end):,} hours)"],
        "Sampling": sampling,
        "Gaps": spells(State.NO_DATA),
        "Stops": spells(State.STOPPED),
        "Cleaning": [_cleaning(findings)],
        "Ignored columns": [listing(notes.ignored, 40) or "none"],
    }


def warnings(findings: Findings) -> list[str]:
    found = [f"Training will stop: {fault}" for fault in findings.unit_faults] + findings.notes.warnings
    if len(findings.end) and np.isnan(findings.gur.raw).all():
        found.append("No hour has a valid GUR: check the top gas tags, and that CO + CO2 is 35 to 55 %")
    return found


def tag_row(series: Series) -> tuple[str, ...]:
    known = series.raw[~np.isnan(series.raw)]
    figures = (
        [f"{value:.6g}" if abs(value) >= 1e4 else f"{value:.4g}" for value in np.quantile(known, [0, 0.5, 1])]
        if len(known)
        else ["-"] * 3
    )
    share = f"{100 * len(known) // max(len(series.raw), 1)} %"
    return (series.name, series.unit, duration(series.step) if series.step else "-", share, *figures)


def tag_faults(findings: Findings, series: Series) -> Iterator[str]:
    notes, own = findings.notes, series is not findings.gur
    if own and not series.samples:
        yield "no numbers"
    if own and (texts := notes.unreadable.get(series.name)):
        yield f"{_count(texts.total(), 'unreadable cell')} ({listing((text for text, _ in texts.most_common()), 3)})"
    counts = (
        (notes.bad_quality[series.name] if own else 0, "sample", "of bad quality"),
        (series.sentinels, "sample", "with a sentinel such as -9999"),
        (series.implausible, "sample", "implausible"),
        (series.hours_with(Verdict.ANALYSER), "hour", "lost to the analyser"),
        (series.hours_with(Verdict.FROZEN), "hour", "frozen"),
        (series.hours_with(Verdict.OUTLIER), "hour", "beyond 3 sigma"),
    )
    yield from (f"{_count(count, noun)} {what}" for count, noun, what in counts if count)
    # Cleaning judges a tag by its own habits, so one that has never moved is not frozen to it.
    steady = max((stop - first + 1 for first, stop in runs(np.diff(series.raw) == 0)), default=0)
    if steady >= max(12, len(series.raw) // 20):
        yield f"constant for {duration(steady * HOUR)}: frozen, or a set-point"


def _cleaning(findings: Findings) -> str:
    process = [tag for tag in findings.tags if tag.is_process]
    measured = sum(int((~np.isnan(tag.raw)).sum()) for tag in process)
    changed = sum(tag.hours_with(Verdict.OUTLIER) + tag.hours_with(Verdict.FROZEN) for tag in process)
    filled = sum(int((np.isnan(tag.raw) & ~np.isnan(tag.clean)).sum()) for tag in process)
    share = 100 * changed / max(measured, 1)
    return f"would replace {changed:,} of {measured:,} hourly values ({share:.1f} %), and fill {filled:,} in short gaps"


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' if count != 1 else ''}"
