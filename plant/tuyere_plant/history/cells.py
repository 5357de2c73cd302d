"""Columns of text, handled once for each distinct cell."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tuyere_plant.arrays import Ints
from tuyere_plant.history.files import Cells


def tidy(cells: Cells) -> Cells:
    """As trimmed text, with full-width characters and odd spaces made ordinary, and empty cells as ""."""
    text = cells.cast(pa.string()).fill_null("")
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.replace_substring(pc.utf8_normalize(text, "NFKC"), "\u2212", "-")
    return pc.utf8_trim(text, " \t\n\0\ufeff\u200b")


def distinct(cells: Cells) -> tuple[Cells, Ints]:
    """The distinct cells, tidied, and which of them each row has."""
    coded = cells.cast(pa.string()).fill_null("").dictionary_encode()
    return tidy(coded.dictionary), coded.indices.to_numpy().astype(np.int64)
