"""Reads the rows of a table whose layout is known."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tuyere_plant.arrays import Flags, Floats, Ints
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace
from tuyere_plant.history.cells import distinct
from tuyere_plant.history.files import Cells, Table
from tuyere_plant.history.layout import Layout, TagNames
from tuyere_plant.history.notes import Notes
from tuyere_plant.history.numbers import NumberReader, Numbers, unreadable
from tuyere_plant.history.quality import good_codes
from tuyere_plant.names import listing, plain


@dataclass(frozen=True)
class Rows:
    """The cells below a header. `values` has a column for each of the furnace's tags or, if long, just one."""

    values: Floats
    filled: Flags
    tag: Ints | None
    """Long: each row's tag, or -1 for one that the furnace file does not list."""
    text: dict[int, Cells]
    """The columns that are not numbers, by their position in the table."""


def read_rows(furnace: Furnace, table: Table, layout: Layout, notes: Notes) -> Rows | None:
    """None if nothing stands below the header."""
    sources = {0: layout.long[1]} if layout.long else layout.values
    reader, names = NumberReader(furnace.history.decimal, table.separator), _LongTags(furnace, notes)
    text: dict[int, list[Cells]] = {column: [] for column in layout.columns if column not in sources.values()}
    blocks: list[list[Numbers]] = []
    tags: list[Ints] = []
    for block in table.blocks(layout.header, layout.columns):
        cells = dict(zip(layout.columns, block, strict=True))
        blocks.append(reader.read([cells[column] for column in sources.values()]))
        for column, parts in text.items():
            parts.append(cells[column])
        if layout.long:
            tags.append(names.read(cells[layout.long[0]]))
        stamped = cells[layout.times.stamp].is_valid().to_numpy(zero_copy_only=False) & ~_headers(layout, cells)
        for (target, column), numbers in zip(sources.items(), blocks[-1], strict=True):
            failed = numbers.filled & np.isnan(numbers.values) & stamped
            owner = tags[-1] if layout.long else np.full(len(failed), target)
            for tag in np.unique(owner[failed & (owner >= 0)]):
                notes.unreadable[furnace.tags[tag].name] += unreadable(cells[column], failed & (owner == tag))
    if not any(len(block[0].values) for block in blocks):
        return None
    values, filled = _stack(blocks, list(sources), 1 if layout.long else len(furnace.tags))
    joined = {column: pa.concat_arrays(parts) for column, parts in text.items()}
    rows = Rows(values, filled, np.concatenate(tags) if layout.long else None, joined)
    _blank_bad_quality(furnace, rows, {target: layout.quality.get(column) for target, column in sources.items()}, notes)
    return rows


def _headers(layout: Layout, cells: dict[int, Cells]) -> Flags:
    """The rows that repeat the header, as where exports were pasted together. Their columns must not have moved."""
    stamps = cells[layout.times.stamp]
    if stamps.type != pa.string():
        return np.zeros(len(stamps), dtype=bool)
    repeats: Flags = pc.equal(stamps, layout.names[layout.times.stamp]).fill_null(False).to_numpy(zero_copy_only=False)
    for column in cells if repeats.any() else ():
        if names := {plain(str(name or "")) for name in cells[column].filter(repeats).to_pylist()} - {
            plain(layout.names[column])
        }:
            raise InputError(
                f"a second header has {listing(names)} under {listing([layout.names[column]])}; "
                "save the two tables as separate files"
            )
    return repeats


class _LongTags:
    def __init__(self, furnace: Furnace, notes: Notes) -> None:
        self._names, self._notes = TagNames(furnace), notes

    def read(self, cells: Cells) -> Ints:
        texts, rows = distinct(cells)
        names = texts.to_pylist()
        tags = np.full(len(names), -1)
        for tag, positions in self._names.among(names).items():
            tags[positions] = tag
        self._notes.ignored.update({name: None for name, tag in zip(names, tags, strict=True) if name and tag < 0})
        return tags[rows]


def _stack(blocks: list[list[Numbers]], targets: list[int], width: int) -> tuple[Floats, Flags]:
    """Empties `blocks` as it goes, so that a large file is not held twice."""
    stop = sum(len(block[0].values) for block in blocks)
    values, filled = np.empty((stop, width)), np.zeros((stop, width), dtype=bool)
    while blocks:
        block = blocks.pop()
        start = stop - len(block[0].values)
        values[start:stop] = np.nan
        values[start:stop, targets] = np.array([column.values for column in block]).T
        filled[start:stop, targets] = np.array([column.filled for column in block]).T
        stop = start
    return values, filled


def _blank_bad_quality(furnace: Furnace, rows: Rows, quality: dict[int, int | None], notes: Notes) -> None:
    for column in {column for column in quality.values() if column is not None}:
        known = ~np.isnan(rows.values).all(axis=1)
        texts, codes = distinct(rows.text[column])
        # Only codes beside a number matter: those of a repeated header or a unit row say nothing.
        used = np.unique(codes[known if rows.tag is None else known & (rows.tag >= 0)])
        good = np.ones(len(texts), dtype=bool)
        good[used] = good_codes(texts.take(used).to_pylist(), furnace.history.good_quality)
        for target in (target for target in quality if quality[target] == column):
            bad = ~good[codes] & ~np.isnan(rows.values[:, target])
            rows.values[bad, target] = np.nan
            owners = np.full(bad.sum(), target) if rows.tag is None else rows.tag[bad & (rows.tag >= 0)]
            for tag, count in zip(*np.unique(owners, return_counts=True), strict=True):
                notes.bad_quality[furnace.tags[tag].name] += int(count)
