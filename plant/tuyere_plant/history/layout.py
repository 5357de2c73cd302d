"""Finds a table's header, and what each of its columns is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace
from tuyere_plant.history.files import Table
from tuyere_plant.history.time_columns import TimeColumns, find_times, first_data_row, is_data, is_dated
from tuyere_plant.names import listing, plain, position
from tuyere_plant.settings.history import HistorySettings

UNIT_SUFFIX = re.compile(r"\s*[(\[\uff08]([^()\[\]]*)[)\]\uff09]\s*$")
QUALITY_NAME = r"(?:opc ?)?quality(?: ?code)?|qualität|质量码|数据质量"
LONG_QUALITY_NAME = f"{QUALITY_NAME}|status|质量"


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
        found = sorted((*match, at) for at, name in enumerate(names) if (match := self.find(name)))
        closest: dict[int, int] = {}
        positions: dict[int, list[int]] = {}
        for looseness, tag, at in found:
            if closest.setdefault(tag, looseness) == looseness:
                positions.setdefault(tag, []).append(at)
        return positions


def find_layout(furnace: Furnace, table: Table) -> Layout | None:
    """None if the table holds none of the furnace's tags."""
    settings, tags = furnace.history, TagNames(furnace)
    for header, names in enumerate(table.head if settings.tag_column else ()):
        tag, value = (position(names, [name or ""]) for name in (settings.tag_column, settings.value_column))
        if tag is not None and value is not None:
            times = find_times(table, header, settings, {tag, value})
            return Layout(header, names, times, {}, (tag, value), _quality(names, [value], settings, long=True))
    above_data = table.head[: first_data_row(table)] or table.head[:1]
    matches = [tags.among(row) for row in above_data]
    if not any(matches):  # a dated title, such as the day of the export, may stand above the header
        matches = [{} if is_dated(row) or is_data(row) else tags.among(row) for row in table.head]
    if not any(matches):
        return None
    header = max(range(len(matches)), key=lambda row: len(matches[row]))
    names = table.head[header]
    for tag, positions in matches[header].items():
        if len(positions) > 1:
            where = " and ".join(str(at + 1) for at in positions[:2])
            raise InputError(f'columns {where} are both named "{furnace.tags[tag].name}"; rename or remove one')
    values = {tag: positions[0] for tag, positions in matches[header].items()}
    process = [column for tag, column in values.items() if furnace.tags[tag].role.is_process]
    if [names[column].strip() for column in process] == ["Co"] and len(values) > 1 and "Co" not in furnace.columns:
        values = {tag: column for tag, column in values.items() if column not in process}  # among assays, cobalt
    times = find_times(table, header, settings, set(values.values()))
    return Layout(header, names, times, values, None, _quality(names, list(values.values()), settings, long=False))


def stated_unit(table: Table, header: int, column: int) -> str:
    """In brackets after the column's name, or in a row of units below it."""
    if suffix := UNIT_SUFFIX.search(table.head[header][column]):
        return suffix[1].strip()
    below = table.head[header + 1] if header + 1 < first_data_row(table) else []
    unit = below[column].strip("()[] ") if column < len(below) else ""
    return unit if re.search(r"[^\d.,\s-]", unit) and not is_dated(below) else ""


def _quality(names: Sequence[str], values: Sequence[int], settings: HistorySettings, long: bool) -> dict[int, int]:
    def named(pattern: str) -> int | None:
        return next((column for column, name in enumerate(names) if re.fullmatch(pattern, plain(name))), None)

    shared = named(LONG_QUALITY_NAME if long else QUALITY_NAME)
    if settings.quality_column is not None:
        shared = position(names, [settings.quality_column])
    if long and settings.quality_column and shared is None:
        raise InputError(f'has no quality_column "{settings.quality_column}" among {listing(names)}')
    own = {value: named(rf"{re.escape(plain(names[value]))}[ ._-]?(?:{QUALITY_NAME}|status)") for value in values}
    return {value: column for value in values if (column := shared if own[value] is None else own[value]) is not None}
