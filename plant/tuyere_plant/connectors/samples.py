"""What every connector's message comes down to."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from tuyere_plant.errors import InputError
from tuyere_plant.native import parse_time, quoted

MAX_BYTES = 2**20
"""Kafka's own default limit on a message."""
MAX_SAMPLES = 20_000
_EPOCH_SECONDS = (3.2e7, 7.2e9)  # 1971 to 2198
_NUMBER = re.compile(r"\s*[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?\s*")


class Sample(NamedTuple):
    names: tuple[str, ...]
    """What a `source_id` may call it, the most particular first."""
    stamp: object
    """As sent: it is read only if some furnace wants the sample."""
    value: object
    good: bool
    labels: Mapping[str, str]


def number(value: object) -> float:
    """NaN for anything else. Some bridges quote every value, and OPC UA quotes 64-bit integers."""
    if isinstance(value, str) and _NUMBER.fullmatch(value):
        value = float(value)
    return value if isinstance(value, float) and math.isfinite(value) else math.nan


def instant_of(stamp: object) -> int:
    """RFC 3339, or an epoch in seconds, milliseconds, microseconds or nanoseconds: their ranges do not overlap."""
    if stamp is None:
        raise InputError("no timestamp; have the connector send one, since the time of arrival is no substitute")
    if math.isnan(epoch := number(stamp)):
        return parse_time(stamp.strip() if isinstance(stamp, str) else stamp)
    for per_second in (1, 1e3, 1e6, 1e9):
        if _EPOCH_SECONDS[0] < epoch / per_second < _EPOCH_SECONDS[1]:
            return round(epoch / per_second * 1000)
    raise InputError(f"timestamp {quoted(stamp)} is not a time between 1971 and 2198")


def labels_of(header: Mapping[str, object]) -> dict[str, str]:
    """The texts and whole numbers of a header, for `match`."""
    return {
        key: value if isinstance(value, str) else str(int(value))
        for key, value in header.items()
        if isinstance(value, str) or (isinstance(value, float) and value.is_integer())
    }


def objects(value: object, expected: str) -> list[dict[str, Any]]:
    """One JSON object, or a list of them."""
    found: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(entry, dict) for entry in found):
        raise InputError(expected)
    return found
