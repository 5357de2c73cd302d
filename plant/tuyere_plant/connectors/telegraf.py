"""Telegraf's metrics, as JSON (single or batched) or as line protocol."""

import math
from collections.abc import Iterator
from typing import Any

from tuyere_plant.connectors import line_protocol
from tuyere_plant.connectors.samples import MAX_BYTES, Sample, labels_of, number, objects
from tuyere_plant.errors import InputError
from tuyere_plant.native import parse_json
from tuyere_plant.status_codes import is_good_status, is_good_wording

_EXPECTED = 'not a Telegraf metric: expected "name", "tags", "fields" and "timestamp", or a list of such "metrics"'
_ABOUT_THE_VALUE = ("quality", "datatype")


def decode(payload: bytes) -> Iterator[Sample]:
    """A metric that cannot be read raises InputError only after the others of its batch have been yielded."""
    fault = None
    for metric in _metrics(payload):
        if isinstance(metric, InputError):
            fault = fault or metric
        elif isinstance(metric.get("fields"), dict):
            yield from _samples(metric)
        else:
            fault = fault or InputError(_EXPECTED)
    if fault:
        raise fault


def _metrics(payload: bytes) -> Iterator[dict[str, Any] | InputError]:
    text = payload.decode("utf-8-sig", errors="replace").lstrip()
    if not text.startswith(("{", "[")):
        yield from line_protocol.metrics(text)
        return
    try:
        documents = [parse_json(payload, MAX_BYTES)]
    except InputError:
        if "}\n{" not in text:
            raise
        documents = [parse_json(line.encode(), MAX_BYTES) for line in text.split("\n") if line.strip()]
    for document in documents:
        for message in objects(document, _EXPECTED):
            yield from objects(message.get("metrics", message), _EXPECTED)


def _samples(metric: dict[str, Any]) -> Iterator[Sample]:
    name, stamp = str(metric.get("name", "")), metric.get("timestamp")
    tags = labels_of(metric["tags"]) if isinstance(metric.get("tags"), dict) else {}
    labels = {"name": name} | tags | {f"tags.{key}": text for key, text in tags.items()}
    good = all(_is_good(code) for key, code in (tags | metric["fields"]).items() if key.lower() == "quality")
    fields = {key: value for key, value in metric["fields"].items() if key.lower() not in _ABOUT_THE_VALUE}
    node = (tags["id"],) if "id" in tags and len(fields) <= 1 else ()
    if node and not fields:  # a node that could not be read has a quality and no value
        yield Sample((*node, node[0].partition(";s=")[2]), stamp, None, False, labels)
    for field, value in fields.items():
        yield Sample(
            (*node, f"{name}.{field}", field, *((name,) if field == "value" else ())), stamp, value, good, labels
        )


def _is_good(quality: object) -> bool:
    if math.isnan(code := number(quality)):
        return quality is True or (isinstance(quality, str) and is_good_wording(quality))
    return code in (0, 192) or (code >= 2**16 and is_good_status(int(code)))
