"""Finds a table's header, and what each of its columns is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace
from tuyere_plant.history.files import Table
from tuyere_plant.history.times import CLOCK, NO_TIME, STAMP, parse_times
from tuyere_plant.names import listing, plain
from tuyere_plant.settings.history import HistorySettings

UNIT_SUFFIX = re.compile(r"\s*[(\[\uff08]([^()\[\]]*)[)\]\uff09]\s*$")
QUALITY_NAME = r"(?:opc ?)?quality(?: ?code)?|qualität|质量码|数据质量"
_TIME_NAME = re.compile(r"time|date|stamp|epoch|^ts?$|zeit|datum|fecha|时间|日期|时刻")
_REPORT_NAME = re.compile(r"report|releas|approv|result|报告|报出|发布|审核")


@dataclass(frozen=True)
class TimeColumns:
    stamp: int
    clock: int | None
    """The time of day, where it has a column apart from the date."""
    report: int | None


@dataclass(frozen=True)
class Layout:
    header: int
    names: list[str]
    times: TimeColumns
    values: dict[int, int]
    """Wide: the table's column for each of the furnace's tags that it has."""
    long: tuple[int, int] | None
    """Long: the columns of tag names and of values."""
    quality: dict[int, int]
    """By column of values, the column of its quality."""

    @property
    def columns(self) -> list[int]:
        times = [column for column in vars(self.times).values() if column is not None]
        return sorted({*times, *self.values.values(), *(self.long or ()), *self.quality.values()})


class TagNames:
    """Finds tags by name or `source_id`: exactly, else in any case and spacing, else without a unit in brackets."""

    def __init__(self, furnace: Furnace) -> None:
        self._exact = {tag.source_id: column for column, tag in enumerate(furnace.tags)} | furnace.columns
        self._loose: dict[str, int | None] = {}
        for name, column in self._exact.items():
            self._loose[plain(name)] = column if self._loose.get(plain(name), column) == column else None

    def find(self, name: str) -> tuple[int, int] | None:
        """How loose the match is, and the tag's column."""
        loose = plain(name)
        matches = (self._exact.get(name.strip()), self._loose.get(loose), self._loose.get(UNIT_SUFFIX.sub("", loose)))
        return next(((looseness, tag) for looseness, tag in enumerate(matches) if tag is not None), None)

    def among(self, names: Sequence[str]) -> dict[int, list[int]]:
        """For each tag, the positions of the names that match it most closely."""
        found = sorted((*match, position) for position, name in enumerate(names) if (match := self.find(name)))
        closest: dict[int, int] = {}
        positions: dict[int, list[int]] = {}
        for looseness, tag, position in found:
            if closest.setdefault(tag, looseness) == looseness:
                positions.setdefault(tag, []).append(position)
        return positions


def find_layout(furnace: Furnace, table: Table) -> Layout | None:
    """None if the table holds none of the furnace's tags."""
    settings, tags = furnace.history, TagNames(furnace)
    for header, names in enumerate(table.head):
        tag, value = (_position(names, [name or ""]) for name in (settings.tag_column, settings.value_column))
        if settings.tag_column and tag is not None and value is not None:
            times = find_times(table, header, settings, {tag, value})
            return Layout(header, names, times, {}, (tag, value), _quality(names, [value], settings, long=True))
    above_data = table.head[: first_dated_row(table)] or table.head[:1]
    matches = [tags.among(row) for row in above_data]
    if not any(matches):  # a dated title, such as the day of the export, may stand above the header
        matches = [{} if is_dated(row) else tags.among(row) for row in table.head]
    if not any(matches):
        return None
    header = max(range(len(matches)), key=lambda row: len(matches[row]))
    names = table.head[header]
    for tag, positions in matches[header].items():
        if len(positions) > 1:
            where = " and ".join(str(position + 1) for position in positions[:2])
            raise InputError(f'columns {where} are both named "{furnace.tags[tag].name}"; rename or remove one')
    values = {tag: positions[0] for tag, positions in matches[header].items()}
    times = find_times(table, header, settings, set(values.values()))
    return Layout(header, names, times, values, None, _quality(names, list(values.values()), settings, long=False))


def is_dated(row: Sequence[str]) -> bool:
    return any(re.match(STAMP, plain(cell)) for cell in row)


def first_dated_row(table: Table) -> int:
    """Where the data seem to start: the first of two dated rows that hold more than a label and a date."""
    rows = [(number, row) for number, row in enumerate(table.head) if any(row)]
    dated = [is_dated(row) and sum(bool(re.search(r"\d", cell)) for cell in row) > 1 for _, row in rows]
    starts = (number for (number, _), *pair in zip(rows, dated, [*dated[1:], True], strict=False) if all(pair))
    return next(starts, len(table.head))


def find_times(table: Table, header: int, settings: HistorySettings, taken: set[int]) -> TimeColumns:
    names = table.head[header]
    samples = {
        column: [plain(row[column]) for row in table.head[header + 1 :] if column < len(row) and row[column].strip()]
        for column in range(len(names))
        if column not in taken
    }
    dated = [column for column, cells in samples.items() if _holds_dates(names[column], cells)]
    clocks = [
        column for column, cells in samples.items() if _mostly(r"\d?\d:\d\d", cells) and _mostly(f"({CLOCK})$", cells)
    ]
    named = _position(names, settings.time_columns)
    if settings.time_columns and named is None:
        raise InputError(
            f"has none of the time_columns in [history] ({listing(settings.time_columns)}); "
            f"add its own, which is among {listing(names[column] for column in dated or samples)}"
        )
    report = _position(names, settings.report_columns)
    if report is None and len(dated) > 1:
        report = next((c for c in dated if c != named and _REPORT_NAME.search(plain(names[c]))), None)
    choices = [named] if named is not None and named not in clocks else [c for c in dated if c != report]
    choices = choices or [c for c in samples if c not in clocks and _TIME_NAME.search(plain(names[c]))]
    if len(choices) != 1:
        problem = "more than one column of times" if choices else "no column of times"
        among = listing(names[column] for column in choices or range(len(names)))
        raise InputError(f'found {problem} among {among}; name it in [history], as in time_columns = ["Time"]')
    stamp = choices[0]
    if not clocks or any(re.search(r"\d:\d\d", cell.replace("00:00:00", "")) for cell in samples.get(stamp, ())):
        return TimeColumns(stamp, None, report)
    clock = _position(names, [name for name in settings.time_columns if _position(names, [name]) in clocks])
    if clock is None and len(clocks) > 1:
        among = listing(names[column] for column in clocks)
        raise InputError(f"the time of day could be any of {among}; add the right one to time_columns in [history]")
    return TimeColumns(stamp, clocks[0] if clock is None else clock, report)


def _mostly(pattern: str, cells: Sequence[str]) -> bool:
    return 2 * sum(bool(re.match(pattern, cell)) for cell in cells) > len(cells)


def _holds_dates(name: str, cells: Sequence[str]) -> bool:
    cells = [cell for cell in cells if re.search(r"\d", cell)]
    if not _mostly(r"[\d.,e+]+$", cells) or _mostly(r"\d+\.\d+\.\d+$", cells):
        return _mostly(STAMP, cells)
    # Any flow could pass for a serial number or an epoch, so numbers need a name that says time.
    return bool(_TIME_NAME.search(plain(name))) and bool((parse_times(pa.array(cells)).stamps != NO_TIME).any())


def _position(names: Sequence[str], wanted: Sequence[str]) -> int | None:
    spellings = [plain(name) for name in names]
    return next((spellings.index(plain(name)) for name in wanted if name and plain(name) in spellings), None)


def _quality(names: Sequence[str], values: Sequence[int], settings: HistorySettings, long: bool) -> dict[int, int]:
    def named(pattern: str) -> int | None:
        return next((column for column, name in enumerate(names) if re.fullmatch(pattern, plain(name))), None)

    shared = _position(names, [settings.quality_column]) if settings.quality_column else named(QUALITY_NAME)
    if long and settings.quality_column and shared is None:
        raise InputError(f'has no quality_column "{settings.quality_column}" among {listing(names)}')
    own = {value: named(rf"{re.escape(plain(names[value]))}[ ._-]?(?:{QUALITY_NAME}|status)") for value in values}
    return {value: column for value in values if (column := shared if own[value] is None else own[value]) is not None}
