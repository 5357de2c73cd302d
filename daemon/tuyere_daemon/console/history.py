"""A stretch of a furnace's past, as JSON and as the rows of a spreadsheet."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec import Raw, Struct

from tuyere_daemon.standing import estimates
from tuyere_daemon.store import Store, archive
from tuyere_daemon.store.records import MessageKind
from tuyere_models.advice.recommendation import Recommendation
from tuyere_models.block import GUR, Verdict
from tuyere_models.prediction import Prediction
from tuyere_plant.clock import rfc3339
from tuyere_plant.furnace import Furnace
from tuyere_plant.readings import is_sentinel

Rows = Iterator[list[object]]
_REASONS = {verdict.value: verdict.name.lower() for verdict in Verdict} | {Verdict.GOOD.value: None}
_PARTS = ("value", "lower", "upper", "status", "reason")


class Stretch(NamedTuple):
    store: Store
    furnace: Furnace
    since: int
    until: int


class Input(Struct):
    """In the tag's own unit. `tag` is null for GUR, which is worked out from the others."""

    tag: str | None
    label: str
    unit: str
    raw: list[float | None]
    clean: list[float | None]
    reason: list[str | None]


class Inputs(Struct):
    time: list[str]
    inputs: list[Input]


class Assay(Struct):
    """In the tag's standard unit, like the forecasts."""

    time: str
    tag: str
    value: float
    unit: str
    plausible: bool


def _published(stretch: Stretch, kind: MessageKind) -> list[Raw]:
    store, furnace, since, until = stretch
    return [Raw(payload) for payload in archive.messages(store, kind, furnace.id, since, until)]


def predictions(stretch: Stretch) -> list[Raw]:
    return _published(stretch, "predictions")


def recommendations(stretch: Stretch) -> list[Raw]:
    return _published(stretch, "recommendations")


def inputs(stretch: Stretch) -> Inputs:
    furnace, hours = stretch.furnace, archive.hours(*stretch)
    found = []
    for column, tag in [(GUR, None), *enumerate(furnace.process_tags)]:
        own = (tag.to_own(values[:, column]) if tag else values[:, column] for values in (hours.raw, hours.clean))
        raw, clean = (np.where(np.isnan(values), None, values.round(6)).tolist() for values in own)  # type: ignore[call-overload]
        reasons = [_REASONS[verdict] for verdict in hours.verdict[:, column].tolist()]
        name, label, unit = (tag.name, tag.label, tag.own_unit) if tag else (None, "GUR", "%")
        found.append(Input(name, label, unit, raw, clean, reasons))
    return Inputs([rfc3339(end, furnace.zone) for end in hours.end.tolist()], found)


def assays(stretch: Stretch) -> list[Assay]:
    """Lab results and material grades. A corrected one replaces the first, and a null withdraws it."""
    furnace, readings = stretch.furnace, archive.analyses(*stretch)
    found = []
    for tag in furnace.analysis_tags:
        column = furnace.columns[tag.name]
        rows = np.flatnonzero(readings.present[:, column])[::-1]
        rows = rows[np.unique(readings.time[rows], return_index=True)[1]]
        rows = rows[~np.isnan(readings.values[rows, column]) & ~is_sentinel(readings.values[rows, column])]
        values, (low, high) = tag.to_standard(readings.values[rows, column]).round(9), tag.plausible
        found += [
            Assay(rfc3339(time, furnace.zone), tag.name, value, tag.standard_unit, low <= value <= high)
            for time, value in zip(readings.time[rows].tolist(), values.tolist(), strict=True)
        ]
    return found


def _prediction_rows(messages: list[Raw]) -> Rows:
    decoded = [msgspec.json.decode(message, type=Prediction) for message in messages]
    found = [estimates(prediction) for prediction in decoded]
    targets = list(dict.fromkeys(target for each in found for target in each))
    yield ["time", "state", "model", "gur_measured", *(f"{target}_{part}" for target in targets for part in _PARTS)]
    for prediction, each in zip(decoded, found, strict=True):
        cells = (getattr(each.get(target), part, None) for target in targets for part in _PARTS)
        yield [prediction.time, prediction.state, prediction.model, prediction.measured.gur, *cells]


def _recommendation_rows(messages: list[Raw]) -> Rows:
    yield ["time", "verdict", "reason", "tag", "current", "advised", "unit"]
    for night in (msgspec.json.decode(message, type=Recommendation) for message in messages):
        settings = [[tag, each.current, each.advised, each.unit] for tag, each in night.settings.items()]
        for setting in settings or [[None] * 4]:
            yield [night.time, night.verdict, night.reason, *setting]


def _input_rows(table: Inputs) -> Rows:
    yield [
        "time",
        *(f"{each.tag or each.label} {part}" for each in table.inputs for part in ("raw", "clean", "reason")),
    ]
    columns = (column for each in table.inputs for column in (each.raw, each.clean, each.reason))
    yield from map(list, zip(table.time, *columns, strict=True))


def _assay_rows(results: list[Assay]) -> Rows:
    yield list(Assay.__struct_fields__)
    yield from (list(msgspec.structs.astuple(result)) for result in results)


class Table(NamedTuple):
    read: Callable[[Stretch], Any]
    rows: Callable[[Any], Rows]


TABLES = {
    "predictions": Table(predictions, _prediction_rows),
    "recommendations": Table(recommendations, _recommendation_rows),
    "inputs": Table(inputs, _input_rows),
    "assays": Table(assays, _assay_rows),
}
