"""Kepware IoT Gateway's standard template: `{"timestamp": ms, "values": [{"id", "v", "q", "t"}]}`."""

from collections.abc import Iterator

from tuyere_plant.connectors.samples import MAX_BYTES, Sample, labels_of, objects
from tuyere_plant.errors import InputError
from tuyere_plant.native import parse_json

_EXPECTED = 'not a Kepware message: expected "values", a list of objects with "id", "v", "q" and "t"'


def decode(payload: bytes) -> Iterator[Sample]:
    for message in objects(parse_json(payload, MAX_BYTES), _EXPECTED):
        entries, labels = message.get("values"), labels_of(message)
        if not isinstance(entries, list):
            raise InputError(_EXPECTED)
        named = [entry for entry in entries if isinstance(entry, dict) and isinstance(entry.get("id"), str)]
        if entries and not named:
            raise InputError(_EXPECTED)
        for entry in named:
            # A template can be edited to quote the quality, or to leave it out.
            good = str(entry.get("q", True)).strip().lower() in ("true", "good", "1", "1.0", "192", "192.0")
            yield Sample((entry["id"],), entry.get("t") or message.get("timestamp"), entry.get("v"), good, labels)
