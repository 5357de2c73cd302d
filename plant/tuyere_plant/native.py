"""Tuyere's own reading message: `{"furnace": ..., "time": ..., "values": {tag: number or null}}`."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec

from tuyere_plant.clock import instant, rfc3339
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace
from tuyere_plant.readings import Readings

MAX_MESSAGE_BYTES = 128 * 1024
MAX_VALUES = 2000
YEARS = range(1971, 2200)


class Reading(NamedTuple):
    furnace: str
    time: int
    values: dict[int, float]
    """By column of `Furnace.tags`; NaN where the tag reported no usable number."""
    unknown_tags: int = 0
    bad_values: int = 0


def quoted(value: object) -> str:
    """Text from a message, short and on one line, so that it is safe in a reason or a log."""
    text = repr(value) if isinstance(value, str | int | float | None) else type(value).__name__
    return text if len(text) <= 60 else text[:60] + "..."


def parse_json(payload: bytes, limit: int = MAX_MESSAGE_BYTES) -> object:
    if len(payload) > limit:
        raise InputError(f"too large: {len(payload)} bytes, and the limit is {limit}")
    try:
        # The standard parser takes the bare NaN that many producers write, so it costs only its own value.
        return json.loads(payload, parse_int=float)
    except RecursionError as error:
        raise InputError("nested too deeply") from error
    except ValueError as error:
        raise InputError(f"not JSON: {error}") from error


def decode_reading(payload: bytes, furnaces: Mapping[str, Furnace]) -> Reading:
    """Raises InputError if the whole message must be refused. A bad value becomes a null and is counted."""
    message = parse_json(payload)
    if not isinstance(message, dict):
        raise InputError('not a reading: expected an object with "furnace", "time" and "values"')
    name, sent = message.get("furnace"), message.get("values")
    if not isinstance(name, str) or name not in furnaces:
        raise InputError(f"unknown furnace {quoted(name)}")
    if not isinstance(sent, dict):
        raise InputError('"values" must be an object of tags and numbers')
    if len(sent) > MAX_VALUES:
        raise InputError(f"too many values: {len(sent)}, and the limit is {MAX_VALUES}")
    time, columns = parse_time(message.get("time")), furnaces[name].columns
    values, bad = {}, 0
    for tag, value in sent.items():
        if (column := columns.get(tag)) is not None:
            usable = type(value) is float and math.isfinite(value)
            values[column] = value if usable else math.nan
            bad += not usable and value is not None
    if not values:
        raise InputError(f"none of the tags is in the furnace file of {name}")
    return Reading(name, time, values, len(sent) - len(values), bad)


def parse_time(text: object) -> int:
    try:
        moment = datetime.fromisoformat(text.upper() if isinstance(text, str) else "")
    except ValueError:
        moment = None
    if moment is None or moment.tzinfo is None:
        raise InputError(f"time {quoted(text)} is not RFC 3339 with an offset, such as 2025-03-12T18:00:00+01:00")
    if moment.year not in YEARS:
        raise InputError(f"time {quoted(text)} is outside the years {YEARS[0]} to {YEARS[-1]}")
    return instant(moment)


def collect(furnace: Furnace, messages: Sequence[Reading]) -> Readings:
    readings = Readings.blank([message.time for message in messages], len(furnace.tags))
    rows = [row for row, message in enumerate(messages) for _ in message.values]
    columns = [column for message in messages for column in message.values]
    readings.values[rows, columns] = [value for message in messages for value in message.values.values()]
    readings.present[rows, columns] = True
    return readings


def encode_readings(furnace: Furnace, readings: Readings) -> Iterator[bytes]:
    """A message for each row. NaN is written as null."""
    names = [tag.name for tag in furnace.tags]
    for time, values, present in zip(readings.time, readings.values, readings.present, strict=True):
        cells = zip(names, values.tolist(), present.tolist(), strict=True)
        sent = {name: value for name, value, there in cells if there}
        yield msgspec.json.encode({"furnace": furnace.id, "time": rfc3339(time, furnace.zone), "values": sent})
