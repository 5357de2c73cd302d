"""Advice and what-if for a furnace's latest stored hour, and how a terminal shows them."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta

import click
import msgspec
from rich.cells import cell_len

from tuyere_daemon.jobs.work import advice_for
from tuyere_daemon.sensors import live_model
from tuyere_daemon.store import Store, archive, states
from tuyere_models.advice.recommendation import Expected, Gain, Objective, Recommendation, Setting
from tuyere_models.advice.what_if import WhatIf, what_if
from tuyere_models.block import Block
from tuyere_models.model import Model
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace

_OUT_OF_DATE_HOURS = 3
_FIGURES = {"phosphorus": ("Phosphorus", "%", "%", 4), "gur": ("GUR", "%", "points", 2)}


def recommend_now(store: Store, furnace: Furnace) -> Recommendation:
    model, hour = _latest(store, furnace)
    return advice_for(store, furnace, model.id if model else None, hour)


def what_if_now(store: Store, furnace: Furnace, proposed: dict[str, float]) -> WhatIf:
    model, hour = _latest(store, furnace)
    return what_if(furnace, model.advisor if model else None, hour, proposed)


def _latest(store: Store, furnace: Furnace) -> tuple[Model | None, Block]:
    state = states.furnace_states(store).get(furnace.id)
    model = live_model(store, furnace, state) if state else None
    hour = archive.latest_hour(store, furnace)
    if hour is None:
        raise InputError(f"{store.name} has no closed hour for {furnace.id}; run `tuyere train` first")
    return model, hour


def warn_if_old(answer: Recommendation | WhatIf) -> None:
    hours = (datetime.now(UTC) - datetime.fromisoformat(answer.time)) // timedelta(hours=1)
    if hours >= _OUT_OF_DATE_HOURS:
        click.echo(f"Warning: the latest stored hour is {hours:,} hours old. This is for then, not now.", err=True)


def as_json(answer: Recommendation | WhatIf) -> bytes:
    return msgspec.json.format(msgspec.json.encode(answer))


def show_recommendation(furnace: Furnace, advice: Recommendation) -> str:
    lines = [
        f"{advice.furnace} at {advice.time}, model {advice.model}, valid until {advice.expires}",
        advice.reason,
        "",
    ]
    lines += _controls(furnace, advice.settings, "ADVISED")
    if advice.expected:
        lines += ["", _expectation(advice.objective, "expected", advice.expected)]
    if advice.best_gain:
        name = "Gain" if advice.verdict == "move" else "Gain of the best settings found, which are not advised"
        lines += [_gain(advice.objective, name, advice.best_gain), f"Limits reached:{_listed(advice.binding)}"]
    if advice.front:
        lines.append(f"The Pareto set has {len(advice.front)} points; --json shows them.")
    return "\n".join(lines)


def show_what_if(furnace: Furnace, answer: WhatIf) -> str:
    lines = [f"{answer.furnace} at {answer.time}", answer.reason, "", *_controls(furnace, answer.settings, "PROPOSED")]
    before, after = answer.current.detections, answer.expected.detections
    rows = [_row(furnace, name, before[name], after[name]) for name in after]
    lines += ["", *_table([("DETECTION", "CURRENT", "EXPECTED", "UNIT"), *rows]), ""] if rows else [""]
    lines += [_expectation(answer.objective, "now", answer.current)]
    if answer.expected.gain:
        lines += [_expectation(answer.objective, "expected", answer.expected)]
        lines += [_gain(answer.objective, "Gain", answer.expected.gain)]
    return "\n".join([*lines, f"Limits broken:{_listed(answer.broken)}"])


def _controls(furnace: Furnace, settings: dict[str, Setting], heading: str) -> list[str]:
    rows = [
        _row(furnace, name, setting.current, setting.advised, " (follows)" if setting.derived else "")
        for name, setting in settings.items()
    ]
    return _table([("CONTROL", "CURRENT", heading, "UNIT"), *rows])


def _row(furnace: Furnace, name: str, before: float | None, after: float | None, note: str = "") -> tuple[str, ...]:
    tag = furnace.tags[furnace.columns[name]]
    values = ("-" if value is None else f"{value:g}" for value in (before, after))
    return (name if tag.label == name else f"{tag.label} [{name}]", *values, tag.own_unit + note)


def _table(rows: Sequence[tuple[str, ...]]) -> list[str]:
    width = max(cell_len(row[0]) for row in rows)
    return [
        f"{name}{' ' * (width - cell_len(name))}  {before:>10}  {after:>10}  {unit}".rstrip()
        for name, before, after, unit in rows
    ]


def _expectation(objective: Objective, when: str, expected: Expected) -> str:
    label, unit, _, digits = _FIGURES[objective]
    return f"{label} {when}: {expected.mean:.{digits}f} {unit}, standard deviation {expected.sd:.{digits}f}"


def _gain(objective: Objective, name: str, gain: Gain) -> str:
    _, _, unit, digits = _FIGURES[objective]
    value, lower, upper = (f"{figure:.{digits}f}" for figure in (gain.value, gain.lower, gain.upper))
    return f"{name}: {value} {unit} (90 % interval {lower} to {upper}, {gain.basis})"


def _listed(names: Iterable[str]) -> str:
    return "".join(f"\n  {name}" for name in names) or " none"
