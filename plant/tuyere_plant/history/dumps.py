"""Dumps of Kafka messages, one a line, read by the decoders that the daemon uses."""

import json
import re
from array import array
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tuyere_plant.clock import milliseconds
from tuyere_plant.connectors.line_protocol import LINE
from tuyere_plant.connectors.routing import Routed, Router, is_native
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace
from tuyere_plant.history.files import is_text, lines
from tuyere_plant.history.merging import Parts, pivot
from tuyere_plant.history.notes import Notes
from tuyere_plant.names import listing
from tuyere_plant.native import decode_reading
from tuyere_plant.text import open_text

MAX_DOCUMENT = 2**26
"""Characters in a dump that is one JSON array, which must be held whole."""
_SKIPPED = re.compile(r"\s*(#|//|```|$)")
_FORMAT_MARKS = {"telegraf": rb'"fields"|^\s*[^\s{\[]', "kepware": rb'"values"\s*:\s*\[', "opcua": rb'"Payload"|"ua-'}


def is_dump(path: Path, encoding: str | None) -> bool:
    if not is_text(path):
        return False
    with open_text(path, encoding) as text:
        top = [line.strip() for line in text.read(2**16).split("\n") if not _SKIPPED.match(line)][:2]
    return any(
        re.match(r'(\[\s*)?\{\s*("|$)|\[$', line) or ((m := LINE.fullmatch(line)) and m["stamp"]) for line in top
    )


def format_of(payload: bytes) -> str | None:
    """The connector that seems to have written a message."""
    return next((kind for kind, mark in _FORMAT_MARKS.items() if re.search(mark, payload)), None)


def messages(path: Path, encoding: str | None) -> Iterator[tuple[str, bytes]]:
    """Where each message stands, and its bytes."""
    with open_text(path, encoding) as text:
        start = text.read(2**16).lstrip("\ufeff \n")
    with open_text(path, encoding) as text:
        if not re.match(r"\[\s*\n|\[\s*\{", start) or re.match(r"\[.*\]\s*\n\s*\[", start):
            numbered = enumerate(lines(text), 1)
            yield from ((f"line {number}", line.encode()) for number, line in numbered if not _SKIPPED.match(line))
            return
        document = text.read(MAX_DOCUMENT + 1).lstrip("\ufeff")
    if len(document) > MAX_DOCUMENT:
        raise InputError(f"one JSON array may hold {MAX_DOCUMENT} characters; save it as one message a line")
    try:
        yield from ((f"message {n}", json.dumps(entry).encode()) for n, entry in enumerate(json.loads(document), 1))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not JSON: {error}") from error


def read_dump(furnace: Furnace, path: Path, notes: Notes) -> Parts:
    """Unlike a table's rows, a repeated message replaces the one before, as it does in the daemon."""
    router, faults, count = Router([furnace]), list[str](), 0
    times, columns, values = array("q"), array("q"), array("d")
    unclaimed: Counter[str] = Counter()
    first = b""
    for where, payload in messages(path, furnace.history.encoding):
        routed, count, first = _route(furnace, router, payload), count + 1, first or payload
        faults += [f"{where}: {routed.fault}"] if routed.fault else []
        unclaimed.update(routed.unclaimed)
        _note_nulls(furnace, routed, notes)
        for reading in routed.readings:
            times.extend([reading.time] * len(reading.values))
            columns.extend(reading.values)
            values.extend(reading.values.values())
    if not times:
        raise InputError(_why_empty(furnace, first, faults, unclaimed))
    if faults:
        notes.warnings.append(f"{path.name}: refused {len(faults)} of {count} messages, or parts of them; {faults[0]}")
    notes.ignored.update(dict.fromkeys(unclaimed))
    notes.tables.append(f"{path.name}: {count:,} messages")
    return _parts(furnace, times, columns, values, notes)


def _route(furnace: Furnace, router: Router, payload: bytes) -> Routed:
    if furnace.source.format != "native" and not is_native(payload):
        return router.route(payload)
    try:
        return Routed([decode_reading(payload, {furnace.id: furnace})])
    except InputError as error:
        return Routed(fault=str(error))


def _note_nulls(furnace: Furnace, routed: Routed, notes: Notes) -> None:
    for column, sample in routed.doubted:
        if not sample.good:
            notes.bad_quality[furnace.tags[column].name] += 1
        elif sample.value is not None:
            notes.unreadable[furnace.tags[column].name][str(sample.value)[:60]] += 1


def _why_empty(furnace: Furnace, first: bytes, faults: list[str], unclaimed: Counter[str]) -> str:
    if unclaimed:
        keys = "source_id, and match in [source]" if furnace.source.match else "source_id"
        return f"no message has a tag of this furnace; they name {listing(unclaimed)}; check each tag's {keys}"
    likely = format_of(first)
    if likely and likely != furnace.source.format:
        return f'these look like {likely} messages; set format = "{likely}" in [source]'
    return faults[0] if faults else "no message has any values"


def _parts(furnace: Furnace, times: "array[int]", columns: "array[int]", sent: "array[float]", notes: Notes) -> Parts:
    time, column, values = np.array(times, np.int64), np.array(columns, np.int64), np.array(sent, np.float64)
    process = column < len(furnace.process_tags)
    # A result without a delay arrived when the dump shows it: after the process readings above it.
    arrival = np.maximum(time, np.maximum.accumulate(np.where(process, time, 0)) + 1)
    for position, tag in enumerate(furnace.tags):
        if tag.role.is_process or tag.delay is not None:
            arrival[column == position] = time[column == position] + (milliseconds(tag.delay) if tag.delay else 0)
    order = np.lexsort((column, time))
    last = np.zeros(len(time), dtype=bool)
    last[order] = np.append((np.diff(time[order]) != 0) | (np.diff(column[order]) != 0), True)
    kinds = (last & process, last & ~process & ~np.isnan(values))
    return Parts(*([pivot(furnace, time[at], arrival[at], column[at], values[at], notes)] for at in kinds))
