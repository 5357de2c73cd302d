"""Numbers as people save them: decimal commas, thousands marks, and status text in their place."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tuyere_plant.arrays import Flags, Floats, Ints
from tuyere_plant.errors import InputError
from tuyere_plant.history.cells import distinct
from tuyere_plant.history.files import Cells

_OTHER = {".": ",", ",": "."}
_NUMERIC = (pa.types.is_floating, pa.types.is_integer, pa.types.is_decimal)


@dataclass(frozen=True)
class Numbers:
    values: Floats
    filled: Flags
    """Whether the cell holds anything, number or not."""


@dataclass(frozen=True)
class _Spellings:
    """A column's distinct cells, read with each decimal mark."""

    texts: Cells
    rows: Ints
    values: dict[str, Floats]

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some cell can only be read with."""
        known = {mark: ~np.isnan(values) for mark, values in self.values.items()}
        typed = pc.match_substring_regex(self.texts, r"\.\d{16}e").to_numpy(zero_copy_only=False)
        return {mark for mark in known if (known[mark] & ~known[_OTHER[mark]] & ~typed).any()}


class NumberReader:
    """Reads one table, block by block. Whether 1,234 is over a thousand is settled by the cells around it."""

    def __init__(self, decimal: str | None, separator: str) -> None:
        self._stated = {decimal} if decimal else set()
        self._seen: set[str] = set()
        self._usual = {"."} if separator == "," else set()

    def read(self, columns: Sequence[Cells]) -> list[Numbers]:
        read = [self._directly(cells) or _spellings(cells) for cells in columns]
        self._seen.update(*(column.marks for column in read if isinstance(column, _Spellings)))
        return [self._settle(column) if isinstance(column, _Spellings) else column for column in read]

    def _directly(self, cells: Cells) -> Numbers | None:
        """The fast way: for typed numbers, and for plain ones once the table's decimal mark is known."""
        filled, marks = cells.is_valid().to_numpy(zero_copy_only=False), self._stated or self._seen
        if cells.type == pa.float32():
            cells = cells.cast(pa.string())  # so that 22.99 does not become 22.9899997
        elif not any(is_kind(cells.type) for is_kind in _NUMERIC):
            cells = _plain(cells, min(marks)) if len(marks) == 1 and cells.type == pa.string() else None
        if cells is not None:
            with suppress(pa.ArrowInvalid):
                values = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
                return Numbers(np.where(np.isfinite(values), values, np.nan), filled)
        return None

    def _settle(self, column: _Spellings) -> Numbers:
        point, comma = column.values["."], column.values[","]
        values = np.where(np.isnan(point), comma, point)
        doubtful = ~np.isnan(point) & ~np.isnan(comma) & (point != comma)
        if doubtful.any():
            marks = self._stated or column.marks or self._seen or self._usual
            if len(marks) != 1:
                first = int(doubtful.argmax())
                raise InputError(
                    f'"{column.texts[first].as_py()}" could be {point[first]:g} or {comma[first]:g}; '
                    'set decimal = "." or decimal = "," in [history]'
                )
            values[doubtful] = column.values[min(marks)][doubtful]
        filled = pc.not_equal(column.texts, "").to_numpy(zero_copy_only=False)
        return Numbers(values[column.rows], filled[column.rows])


def unreadable(cells: Cells, rows: Flags) -> Counter[str]:
    return Counter(text.strip()[:60] for text in cells.filter(rows).cast(pa.string()).to_pylist())


def _plain(cells: Cells, mark: str) -> Cells | None:
    """The cells with a decimal point, and with status text as null. None if some number needs a closer look."""
    _, offsets, data = cells.buffers()
    if data is None or not data.size:
        return cells
    letters, ends = np.frombuffer(data, np.uint8), np.frombuffer(offsets, np.int32)[cells.offset + 1 :][: len(cells)]
    if (letters == ord(_OTHER[mark])).any():
        return None
    last, valid = letters[ends - 1], cells.is_valid().to_numpy(zero_copy_only=False)
    words = valid & ((last < ord("0")) | (last > ord("9")))
    if words.any() and pc.match_substring_regex(cells.filter(words), r"^[^A-Za-z]*$|\d[eE]").true_count:
        return None
    if mark == ",":
        data = pa.py_buffer(letters + (letters == ord(",")) * np.uint8(ord(".") - ord(",")))
    numbers = pa.py_buffer(np.packbits(valid & ~words, bitorder="little"))
    return pa.StringArray.from_buffers(len(cells), offsets.slice(4 * cells.offset), data, numbers)


def _spellings(cells: Cells) -> _Spellings:
    texts, rows = distinct(cells)
    figures = pc.utf8_rtrim(texts, " %")
    return _Spellings(texts, rows, {mark: _with_mark(figures, mark) for mark in _OTHER})


def _with_mark(texts: Cells, mark: str) -> Floats:
    group = f"[{_OTHER[mark]} '\u2019]"
    whole = rf"\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}}"  # the last is lakhs
    fits = pc.match_substring_regex(texts, rf"^[-+]?(({whole})([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d{{1,3}})?$")
    digits = pc.if_else(fits, texts, None)
    for grouping in group[1:-1]:
        digits = pc.replace_substring(digits, grouping, "")
    values = pc.replace_substring(digits, mark, ".").cast(pa.float64()).to_numpy(zero_copy_only=False)
    return np.where(np.isfinite(values), values, np.nan)
