"""Finds which of a table's columns say when."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import pyarrow as pa

from tuyere_plant.errors import InputError
from tuyere_plant.history.files import Table
from tuyere_plant.history.times import CLOCK, NO_TIME, STAMP, parse_times
from tuyere_plant.names import listing, plain, position
from tuyere_plant.settings.history import HistorySettings

_TIME_NAME = re.compile(r"time|date|stamp|epoch|^ts?$|zeit|datum|fecha|时间|日期|时刻")
_REPORT_NAME = re.compile(r"report|releas|approv|result|报告|报出|发布|审核")
_NUMBER = r"[-+]?[\d.,]*\d(e[-+]?\d+)?$"


@dataclass(frozen=True)
class TimeColumns:
    stamp: int
    clock: int | None
    """The time of day, where it has a column apart from the date."""
    report: int | None


def is_dated(row: Sequence[str]) -> bool:
    return any(re.match(STAMP, plain(cell)) for cell in row)


def first_data_row(table: Table) -> int:
    """The first of two rows with a time and a number. A title may have a date, but the header below it has neither."""
    rows = [number for number, row in enumerate(table.head) if any(row)]
    for number, below in zip_longest(rows, rows[1:]):
        if is_data(table.head[number]) and (not below or is_data(table.head[below]) or is_dated(table.head[below])):
            return number
    return len(table.head)


def is_data(row: Sequence[str]) -> bool:
    figures = (cell for cell in map(plain, row) if re.match(_NUMBER, cell) or re.match(STAMP, cell))
    return len(list(islice(figures, 2))) == 2


def find_times(table: Table, header: int, settings: HistorySettings, taken: set[int]) -> TimeColumns:
    """`taken` are the columns that are known to hold something else."""
    names, below = table.head[header], table.head[header + 1 :]
    samples = {
        column: [plain(row[column]) for row in below if column < len(row) and re.search(r"\d", row[column])]
        for column in range(len(names))
        if column not in taken
    }
    dated = [column for column, cells in samples.items() if _holds_dates(names[column], cells)]
    clocks = [column for column, cells in samples.items() if _mostly(rf"(?=.*:)({CLOCK})$", cells)]
    listed = [column for name in settings.time_columns if (column := position(names, [name])) is not None]
    if settings.time_columns and not listed:
        raise InputError(
            f"has none of the time_columns in [history] ({listing(settings.time_columns)}); "
            f"add its own, which is among {listing(names[column] for column in dated or samples)}"
        )
    named = [column for column in listed if column not in clocks][:1]
    report = position(names, settings.report_columns)
    if report is None and len(dated) > 1:
        report = next((c for c in dated if c not in named and _REPORT_NAME.search(plain(names[c]))), None)
    by_name = [column for column in samples if column not in clocks and _TIME_NAME.search(plain(names[column]))]
    stamp = _only(named or [column for column in dated if column != report] or by_name, names)
    if not clocks or any(re.search(r"\d:\d\d", cell.replace("00:00:00", "")) for cell in samples.get(stamp, ())):
        return TimeColumns(stamp, None, report)
    return TimeColumns(stamp, _only([column for column in listed if column in clocks][:1] or clocks, names), report)


def _only(choices: Sequence[int], names: Sequence[str]) -> int:
    if len(choices) == 1:
        return choices[0]
    problem = "more than one column of times" if choices else "no column of times"
    among = [names[column] for column in choices] or names
    raise InputError(f"found {problem} among {listing(among)}; name the one to use in time_columns, in [history]")


def _mostly(pattern: str, cells: Sequence[str]) -> bool:
    return 2 * sum(bool(re.match(pattern, cell)) for cell in cells) > len(cells)


def _holds_dates(name: str, cells: Sequence[str]) -> bool:
    if not _mostly(_NUMBER, cells) or _mostly(r"\d\d?\.\d\d?\.\d+$|\d{4}\.\d\d?\.\d\d?$", cells):
        return _mostly(STAMP, cells)
    # Any flow could pass for a serial number or an epoch, so numbers need a name that says time.
    return bool(_TIME_NAME.search(plain(name))) and bool((parse_times(pa.array(cells)).stamps != NO_TIME).any())
