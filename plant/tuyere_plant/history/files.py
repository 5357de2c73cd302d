"""Opens a history file as tables of cells, whatever it was saved as."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, cast

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from python_calamine import CalamineWorkbook

from tuyere_plant.errors import InputError
from tuyere_plant.names import listing, position
from tuyere_plant.settings.history import HistorySettings
from tuyere_plant.text import open_bytes, open_text

HEAD_ROWS = 300
"""The header is looked for in this many rows."""
MAX_LINE = 2**20
_BLOCK = 2**22
_WORKBOOK, _PARQUET = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"), b"PAR1"

Cells = Any
"""An Arrow array: text, or typed where the file has types. An empty cell is null."""


@dataclass(frozen=True)
class Table:
    name: str
    head: list[list[str]]
    blocks: Callable[[int, Sequence[int]], Iterator[list[Cells]]]
    """Given the header's row and some columns, yields their cells below it, a block of rows at a time."""
    separator: str = ""


def lines(text: IO[str]) -> Iterator[str]:
    while line := text.readline(MAX_LINE + 1):
        if len(line) > MAX_LINE:
            raise InputError(f"a line is longer than the limit of {MAX_LINE} characters")
        yield line.lstrip("\ufeff")


def is_text(path: Path) -> bool:
    with open_bytes(path) as file:
        return file.read(4) not in (*_WORKBOOK, _PARQUET)


def open_tables(path: Path, settings: HistorySettings) -> Iterator[Table]:
    with open_bytes(path) as file:
        magic = file.read(4)
        file.seek(0)
        if magic in _WORKBOOK:
            yield from _sheets(path.name, file, settings.sheets)
        elif magic == _PARQUET:
            yield _parquet(path.name, file)
        else:
            yield _delimited(path, settings.encoding)


def _parquet(name: str, file: IO[bytes]) -> Table:
    parquet = pyarrow.parquet.ParquetFile(file)
    names = parquet.schema_arrow.names
    rows = [row for batch in islice(parquet.iter_batches(HEAD_ROWS), 1) for row in batch.to_pylist()]

    def blocks(_header: int, columns: Sequence[int]) -> Iterator[list[Cells]]:
        for batch in parquet.iter_batches(columns=list({names[column] for column in columns})):
            yield [batch[names[column]] for column in columns]

    return Table(name, [names, *([_text(cell) for cell in row.values()] for row in rows)], blocks)


def _sheets(name: str, file: IO[bytes], wanted: Sequence[str]) -> Iterator[Table]:
    workbook = CalamineWorkbook.from_filelike(file)
    chosen = [sheet for sheet in workbook.sheet_names if position([sheet], wanted) is not None]
    if wanted and not chosen and len(workbook.sheet_names) > 1:
        raise InputError(f"has none of the sheets in [history]; its own are {listing(workbook.sheet_names)}")
    for sheet in chosen or workbook.sheet_names:
        rows = workbook.get_sheet_by_name(sheet, load_merged_cells=False).to_python(skip_empty_area=False)
        head = [[_text(cell) for cell in row] for row in rows[:HEAD_ROWS]]
        yield Table(f"{name}, sheet {sheet}", head, partial(_sheet_blocks, rows))


def _sheet_blocks(rows: list[list[Any]], header: int, columns: Sequence[int]) -> Iterator[list[Cells]]:
    yield [_typed([row[column] for row in rows[header + 1 :]]) for column in columns]


def _typed(cells: list[Any]) -> Cells:
    if all(type(cell) is float or cell == "" for cell in cells):
        return pa.array([None if cell == "" else cell for cell in cells], pa.float64())
    return pa.array([_text(cell) or None for cell in cells], pa.string())


def _text(cell: object) -> str:
    match cell:
        case None:
            return ""
        case float() if cell.is_integer():
            return str(int(cell))
        case float():
            return f"{cell:.16e}"  # so that a true 1.234 is never taken for a thousands point
        case datetime():  # a spreadsheet's dates are fractions of a day, which miss the second
            return (cell + timedelta(milliseconds=500)).isoformat(" ", "seconds")
        case date():
            return f"{cell} 00:00:00"
        case timedelta():
            minutes, seconds = divmod(round(cell.total_seconds()), 60)
            return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(cell)


def _delimited(path: Path, encoding: str | None) -> Table:
    with open_text(path, encoding) as text:
        top, encoding = list(islice(lines(text), HEAD_ROWS)), cast("io.TextIOWrapper", text).encoding
    splits = {separator: _split(top, separator) for separator in "\t;|,"}
    counts = {separator: sum(len(row) > 1 for row in rows) for separator, rows in splits.items()}
    # The comma comes last, since it also stands in numbers and titles.
    separator = next(mark for mark, count in counts.items() if count >= 0.6 * max(counts.values()))
    head = splits[separator]

    def blocks(header: int, columns: Sequence[int]) -> Iterator[list[Cells]]:
        named = len(head[header])
        usual = Counter(len(row) for row in head[header:] if row).most_common(1)[0][0]
        with open_text(path, encoding) as text:
            row = len(list(islice(csv.reader(lines(text), delimiter=separator, skipinitialspace=True), header + 1)))
            while block := _whole_rows(text):
                cells = _even_block(block, separator, max(usual, named), named, columns)
                cells = cells or _ragged_block(block, separator, named, columns, row)
                row += len(cells[0])
                yield cells

    return Table(path.name, head, blocks, separator)


def _split(text: Sequence[str] | IO[str], separator: str) -> list[list[str]]:
    return list(csv.reader(text, delimiter=separator, skipinitialspace=True))


def _whole_rows(text: IO[str]) -> str:
    parts = [text.read(_BLOCK)]
    quotes = parts[0].count('"') if '"' in parts[0] else 0
    for line in islice(lines(text), HEAD_ROWS):
        parts.append(line)
        quotes += line.count('"')
        if quotes % 2 == 0:
            break
    return "".join(parts)


def _even_block(block: str, separator: str, width: int, named: int, columns: Sequence[int]) -> list[Cells] | None:
    """The fast way, for a block that is one row a line, all of one width."""
    names = [str(column) for column in range(width)]
    if '"' in block and f'{separator} "' in block:
        return None
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(block.encode()),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=4 * len(block) + 1),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                include_columns=list({names[column] for column in columns}.union(names[named:])),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    overflows = any(table[name].null_count < len(table) for name in names[named:])
    if overflows or ('"' in block and len(table) != block.count("\n") + (block[-1] != "\n")):
        return None
    return [table[names[column]].combine_chunks() for column in columns]


def _ragged_block(block: str, separator: str, named: int, columns: Sequence[int], above: int) -> list[Cells]:
    rows = _split(io.StringIO(block), separator)
    for number, row in enumerate(rows, above + 1):
        if any(cell.strip() for cell in row[named:]):
            raise InputError(
                f"row {number} has {len(row)} cells and the header has {named}; "
                f"quote any cell that holds {separator!r}, or save with another separator"
            )
        if any(cell.count("\n") and cell.count(separator) >= named - 1 > 0 for cell in row):
            raise InputError(f"row {number} opens a quotation mark that swallows the rows below; close or remove it")
    if block[-1] != "\n" and 0 < len(rows[-1]) < named:
        rows[-1].pop()  # the export was cut short, perhaps within a number
    return [
        pa.array([row[column] or None if column < len(row) else None for row in rows], pa.string())
        for column in columns
    ]
