"""What history files hold, found without a furnace file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from tuyere_plant.arrays import Floats
from tuyere_plant.connectors.routing import DECODERS
from tuyere_plant.connectors.samples import number
from tuyere_plant.errors import InputError
from tuyere_plant.history.cells import distinct
from tuyere_plant.history.dumps import format_of, is_dump, messages
from tuyere_plant.history.files import Cells, Table, open_tables
from tuyere_plant.history.layout import LONG_QUALITY_NAME, QUALITY_NAME, stated_unit
from tuyere_plant.history.numbers import NumberReader
from tuyere_plant.history.reader import reading
from tuyere_plant.history.time_columns import TimeColumns, find_times, first_data_row
from tuyere_plant.history.times import AmbiguousDatesError, parse_times
from tuyere_plant.history.unit_check import working_level
from tuyere_plant.names import plain
from tuyere_plant.native import parse_json
from tuyere_plant.settings.history import HistorySettings

_MOST_BLOCKS, _MOST_MESSAGES = 8, 50_000
"""A draft needs only the size of each number, so a large file is read in part."""
_TAG_NAME = r"(tag|point|item|variable|signal|parameter)[ _]?(name|id)?|name|位号|测点(名称)?|点名|变量名?|标签名?"
_VALUE_NAME = r"(tag ?)?value|val|v|wert|数?值|测量值"
_UNIT = re.compile(r"[(\[]?(%|-|[°º]?c|deg ?c|℃|[km]?pa|m?bar|ppm|[a-z]{1,4}[23]?(/[a-z]{1,4}[23]?)+)[)\]]?")


@dataclass(frozen=True)
class Column:
    name: str
    table: str
    level: float | None
    """What it reads while the furnace works; None if it has no numbers but zeros."""
    unit: str = ""
    """As the file states it."""
    reported: bool = False
    """Whether its table has report times."""


@dataclass
class Survey:
    columns: dict[str, Column] = field(default_factory=dict)
    time_columns: dict[str, None] = field(default_factory=dict)
    long: dict[str, str] = field(default_factory=dict)
    """The keys of `[history]` that describe a long table."""
    format: str | None = None
    furnace: str | None = None
    doubtful_time_format: str | None = None
    skipped: list[str] = field(default_factory=list)

    def add(self, column: Column) -> None:
        if plain(column.name) not in self.columns or self.columns[plain(column.name)].level is None:
            self.columns[plain(column.name)] = column


def survey(paths: Sequence[Path], settings: HistorySettings) -> Survey:
    found = Survey()
    for path in paths:
        with reading(path):
            if is_dump(path, settings.encoding):
                _survey_dump(path, settings, found)
                continue
            for table in open_tables(path, settings):
                try:
                    _survey_table(table, settings, found)
                except InputError as error:
                    found.skipped.append(f"{table.name}: {error}")
    if not found.columns:
        raise InputError(found.skipped[0] if found.skipped else f"{paths[0]}: no columns of numbers")
    return found


def _survey_dump(path: Path, settings: HistorySettings, found: Survey) -> None:
    values: dict[str, list[float]] = defaultdict(list)
    for _, payload in islice(messages(path, settings.encoding), _MOST_MESSAGES):
        with suppress(InputError):
            if kind := format_of(payload):
                for sample in DECODERS[kind](payload):
                    values[sample.names[-1]].append(number(sample.value) if sample.good else np.nan)
                    found.format = kind
            elif isinstance(message := parse_json(payload), dict) and isinstance(message.get("values"), dict):
                found.furnace = found.furnace or str(message.get("furnace"))
                for name, value in message["values"].items():
                    values[name].append(number(value))
    for name, numbers in values.items():
        found.add(Column(name, path.name, working_level(np.array(numbers))))


def _survey_table(table: Table, settings: HistorySettings, found: Survey) -> None:
    start = first_data_row(table)
    if not 0 < start < len(table.head):
        raise InputError("found no header with rows of times and numbers below it")
    header = max(reversed(range(start)), key=lambda row: len(set(filter(_is_name, table.head[row]))))
    names = [name.strip() for name in table.head[header]]
    times = find_times(table, header, settings, set())
    blocks = list(islice(table.blocks(header, range(len(names))), _MOST_BLOCKS))
    cells = [pa.concat_arrays(parts) for parts in zip(*blocks, strict=True)]
    try:
        parse_times(cells[times.stamp])
    except AmbiguousDatesError as error:
        found.doubtful_time_format = error.likeliest
    series = _long_series(names, cells, table, found) or _wide_series(names, cells, table, times)
    for name, values in series.items():
        unit = stated_unit(table, header, names.index(name)) if name in names else ""
        found.add(Column(name, table.name, working_level(values), unit, times.report is not None))
    found.time_columns[names[times.stamp]] = None


def _is_name(cell: str) -> bool:
    return bool(re.search(r"[^\W\d]", cell)) and not _UNIT.fullmatch(plain(cell))


def _numbers(cells: Sequence[Cells], table: Table) -> list[Floats]:
    return [numbers.values for numbers in NumberReader(None, table.separator).read(cells)]


def _wide_series(names: list[str], cells: list[Cells], table: Table, times: TimeColumns) -> dict[str, Floats]:
    columns = [
        column
        for column, name in enumerate(names)
        if name and column not in vars(times).values() and not re.search(f"({QUALITY_NAME}|status)$", plain(name))
    ]
    series = zip(columns, _numbers([cells[column] for column in columns], table), strict=True)
    return {names[column]: values for column, values in series if not np.isnan(values).all()}


def _long_series(names: list[str], cells: list[Cells], table: Table, found: Survey) -> dict[str, Floats]:
    patterns = {"tag_column": _TAG_NAME, "value_column": _VALUE_NAME, "quality_column": LONG_QUALITY_NAME}
    columns = {
        key: column
        for key, pattern in patterns.items()
        for column, name in reversed(list(enumerate(names)))
        if re.fullmatch(pattern, plain(name))
    }
    if not {"tag_column", "value_column"} <= columns.keys():
        return {}
    found.long = {key: names[column] for key, column in columns.items()}
    (tags, rows), (values,) = distinct(cells[columns["tag_column"]]), _numbers([cells[columns["value_column"]]], table)
    return {name: values[rows == code] for code, name in enumerate(tags.to_pylist()[:2000]) if name}
