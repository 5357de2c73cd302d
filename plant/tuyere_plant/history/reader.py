"""Reads a furnace's history files into the readings that the daemon would have received."""

import csv
import logging
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from python_calamine import CalamineError

from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace
from tuyere_plant.history import doubts
from tuyere_plant.history.dumps import is_dump, read_dump
from tuyere_plant.history.files import Table, open_tables
from tuyere_plant.history.layout import TagNames, find_layout
from tuyere_plant.history.merging import Parts, average, by_arrival, drop_superseded, overlay
from tuyere_plant.history.notes import Notes
from tuyere_plant.history.periods import time_weighted
from tuyere_plant.history.tables import read_table
from tuyere_plant.history.time_columns import first_data_row
from tuyere_plant.names import listing, position
from tuyere_plant.readings import Readings

_log = logging.getLogger(__name__)


def load_history(furnace: Furnace, paths: Sequence[Path]) -> Readings:
    """Sorted by arrival. Anything that was left out is logged as a warning."""
    readings, notes = read_history(furnace, paths)
    for warning in notes.warnings:
        _log.warning("Warning: %s", warning)
    return readings


def read_history(furnace: Furnace, paths: Sequence[Path]) -> tuple[Readings, Notes]:
    notes, nothing = Notes(), Readings.blank([], len(furnace.tags))
    files = Parts([], [])
    for path in paths:
        _add_file(furnace, path, files, notes)
    process = overlay(files.process or [nothing])
    files.process.clear()
    if furnace.history.sampling == "on_change":
        process = time_weighted(furnace, process)
    drop_superseded(files.analyses or [nothing])
    readings = by_arrival(process, overlay(files.analyses or [nothing]))
    if not len(readings):
        raise InputError(f"{listing(path.name for path in paths)}: no rows of data for this furnace's tags")
    notes.warnings += doubts.silent_tags(furnace, readings)
    return readings, notes


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Puts the file's name before whatever goes wrong in it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    except (OSError, EOFError, zlib.error, UnicodeError, csv.Error, CalamineError, pa.ArrowException) as error:
        raise InputError(f"{name}: cannot be read: {getattr(error, 'strerror', None) or error}") from error


def _add_file(furnace: Furnace, path: Path, files: Parts, notes: Notes) -> None:
    repeats = notes.repeated_stamps
    with reading(path):
        parts = (read_dump if is_dump(path, furnace.history.encoding) else _read_tables)(furnace, path, notes)
    if process := [part for part in parts.process if len(part)]:
        files.process.append(average(furnace, process, notes))
        notes.warnings += doubts.many_repeats(path.name, notes.repeated_stamps - repeats, files.process[-1])
    if analyses := [part for part in parts.analyses if len(part)]:
        files.analyses.append(average(furnace, analyses, notes))


def _read_tables(furnace: Furnace, path: Path, notes: Notes) -> Parts:
    read: dict[str, Parts] = {}
    foreign = []
    for table in open_tables(path, furnace.history):
        try:
            if layout := find_layout(furnace, table):
                read[table.name] = read_table(furnace, table, layout, notes)
                notes.warnings += doubts.other_units(furnace, table, layout)
            elif any(cell.strip() for row in table.head for cell in row):
                foreign.append(table)
                notes.tables.append(f"{table.name}: ignored, since it has none of the furnace's tags")
        except InputError as error:
            sheet = table.name.removeprefix(path.name).removeprefix(", ")
            raise InputError(f"{sheet}: {error}" if sheet else str(error)) from error
    if not read:
        raise InputError(_why_foreign(furnace, foreign[0]) if foreign else "the file is empty")
    notes.warnings += doubts.rival_sheets(furnace, read)
    tables = read.values()
    return Parts([part for own in tables for part in own.process], [part for own in tables for part in own.analyses])


def _why_foreign(furnace: Furnace, table: Table) -> str:
    start, tags, settings = first_data_row(table), TagNames(furnace), furnace.history
    header = max(table.head[:start] or table.head[:1], key=lambda row: sum(map(bool, row)))
    for key, name in (("tag_column", settings.tag_column), ("value_column", settings.value_column)):
        if name and position(header, [name]) is None:
            return f'has no {key} "{name}"; the header has {listing(header)}'
    if any(tags.among(row) for row in table.head[start:]):
        return (
            "the tags stand in rows, not in the header; for this long layout, set tag_column and value_column "
            f"in [history] to two of {listing(header)}"
        )
    garbled = "" if all(name.isascii() for name in header) else " (if those look garbled, set encoding in [history])"
    return f"no column is named after a tag ({listing(furnace.columns, 4)}); the header has {listing(header)}{garbled}"
