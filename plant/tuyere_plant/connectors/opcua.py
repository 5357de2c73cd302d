"""OPC UA PubSub with the JSON mapping (OPC 10000-14), in the value encodings of versions 1.04 and 1.05."""

import math
from collections.abc import Iterator
from typing import Any

from tuyere_plant.connectors.samples import MAX_BYTES, Sample, labels_of, number, objects
from tuyere_plant.errors import InputError
from tuyere_plant.native import parse_json
from tuyere_plant.status_codes import is_good_status, is_good_wording

_EXPECTED = 'not an OPC UA PubSub message: expected "Messages", each with a "Payload" of tags and values'
_DATA = ("ua-data", "ua-keyframe", "ua-deltaframe", "ua-event")
_NULL_TIMES = ("0001-01-01", "1601-01-01")


def decode(payload: bytes) -> Iterator[Sample]:
    for network in objects(parse_json(payload, MAX_BYTES), _EXPECTED):
        if _carries_data(network):
            # The network header is optional: without it, this is the data set message itself.
            for data_set in objects(network.get("Messages", network), _EXPECTED):
                yield from _samples(data_set, labels_of(network) | labels_of(data_set))


def _carries_data(message: dict[str, Any]) -> bool:
    """Keep-alives, metadata and status messages do not."""
    kind = message.get("MessageType")
    return not (isinstance(kind, str) and kind.startswith("ua-")) or kind in _DATA


def _samples(data_set: dict[str, Any], labels: dict[str, str]) -> Iterator[Sample]:
    fields = data_set.get("Payload")
    if not _carries_data(data_set) or (fields is None and data_set.keys() & {"DataSetWriterId", "SequenceNumber"}):
        return
    if fields is None:  # the data set's header is optional too
        fields = {name: field for name, field in data_set.items() if isinstance(field, dict) and _stamp(field)}
        if not fields:
            raise InputError(_EXPECTED)
    if not isinstance(fields, dict):
        raise InputError(_EXPECTED)
    values = {name: field if isinstance(field, dict) else {"Value": field} for name, field in fields.items()}
    # A data set's status sums up its fields'. Where some field owns up to the fault, the others stand.
    explained = not all(_is_good(field) for field in values.values())
    sound = explained or _is_good(data_set)
    for name, field in values.items():
        value = field.get("Value", field.get("Body"))
        if isinstance(value, dict):  # a variant, with its type
            value = value.get("Body", value.get("Value"))
        yield Sample((name,), _stamp(field) or data_set.get("Timestamp"), value, sound and _is_good(field), labels)


def _stamp(field: dict[str, Any]) -> object:
    stamps = (field.get("SourceTimestamp"), field.get("ServerTimestamp"))
    return next((stamp for stamp in stamps if stamp and not str(stamp).startswith(_NULL_TIMES)), None)


def _is_good(holder: dict[str, Any]) -> bool:
    status = holder.get("Status", holder.get("StatusCode"))
    if isinstance(status, dict):
        status = status["Code"] if status.get("Code") is not None else status.get("Symbol")
    if math.isnan(code := number(status)):
        return status is None or (isinstance(status, str) and is_good_wording(status))
    return is_good_status(int(code))
