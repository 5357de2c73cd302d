"""Opens a user's file as bytes or as text, gzipped or not."""

import gzip
import io
from pathlib import Path
from typing import IO, cast

import charset_normalizer

from tuyere_plant.errors import InputError

_GZIP, _SAMPLE = b"\x1f\x8b", 2**16
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp1252"]
"""A header above columns of digits is too little text to choose among more. Any other is set with `encoding`."""


def open_bytes(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        zipped = file.read(2) == _GZIP
    return cast("IO[bytes]", gzip.open(path)) if zipped else path.open("rb")


def open_text(path: Path, encoding: str | None = None) -> IO[str]:
    if encoding is None:
        with open_bytes(path) as file:
            sample = file.read(_SAMPLE)
        while len(sample) > _SAMPLE // 2 and len(sample) % 4 == 0 and sample[-1] > 127:  # not within a character
            sample = sample[:-4]
        match = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1).best()
        if match is None:
            raise InputError("not text in a known encoding; save it as UTF-8")
        encoding = match.encoding
    return io.TextIOWrapper(open_bytes(path), encoding=encoding, errors="replace")
