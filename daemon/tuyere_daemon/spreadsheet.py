"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable


def as_text(text: str) -> str:
    """A spreadsheet would run text such as =A1 as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Numbers stay numbers, and None is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue()
