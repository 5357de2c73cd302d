"""Signs that a file which reads without fault still does not hold what the furnace file says."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import combinations

import numpy as np

from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace
from tuyere_plant.history.files import Table
from tuyere_plant.history.layout import Layout, stated_unit
from tuyere_plant.history.merging import Parts
from tuyere_plant.names import listing
from tuyere_plant.readings import Readings
from tuyere_plant.units import conversion


def other_units(furnace: Furnace, table: Table, layout: Layout) -> Iterator[str]:
    for position, column in layout.values.items():
        tag, stated = furnace.tags[position], stated_unit(table, layout.header, column)
        if tag.signal and stated and tag.scale == 1:
            with suppress(InputError):  # not every word in brackets is a unit
                if not all(map(math.isclose, conversion(stated, tag.signal.unit), (tag.factor, tag.offset))):
                    yield f'{table.name}: gives "{tag.name}" in {stated}, but it is read as {tag.unit}; check its unit'


def rival_sheets(furnace: Furnace, sheets: Mapping[str, Parts]) -> Iterator[str]:
    """Two sheets with one column name over the same days may be two furnaces, or the P of sinter and of iron."""
    spans = {name: _spans(parts) for name, parts in sheets.items()} if len(sheets) > 1 else {}
    for (one, first), (other, second) in combinations(spans.items(), 2):
        shared = [furnace.tags[tag].name for tag in first if tag in second and _overlap(first[tag], second[tag])]
        if shared:
            yield (
                f"{one} and {other} both have {listing(shared)} for the same period, and are mixed; "
                "if they are not the same thing, list the right ones in sheets, in [history]"
            )
            return


def _spans(parts: Parts) -> dict[int, tuple[int, int]]:
    spans = {}
    for part in (*parts.process, *parts.analyses):
        for tag in np.flatnonzero(part.present.any(axis=0)):
            time = part.time[part.present[:, tag]]
            spans[int(tag)] = int(time.min()), int(time.max())
    return spans


def _overlap(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return 2 * (min(one[1], other[1]) - max(one[0], other[0])) > min(one[1] - one[0], other[1] - other[0])


def many_repeats(name: str, repeats: int, process: Readings) -> Iterator[str]:
    if repeats > max(3, len(process) / 2):
        yield (
            f"{name}: {repeats:,} rows repeat a stamp, and are averaged; check that it holds one furnace, "
            "and that its times have a 24-hour clock or AM and PM"
        )


def silent_tags(furnace: Furnace, readings: Readings) -> Iterator[str]:
    silent = np.isnan(readings.values).all(axis=0)
    if silent.any() and readings.present[:, : len(furnace.process_tags)].any():
        names = [furnace.tags[column].name for column in np.flatnonzero(silent)]
        hint = "" if "".join(names).isascii() else "; if a file has such a column, set its encoding in [history]"
        yield f"no file has a number for {listing(names)}{hint}"
