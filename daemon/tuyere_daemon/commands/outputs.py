"""Files that a command writes at the end of its work."""

import os
from collections.abc import Iterable
from pathlib import Path

from tuyere_plant.errors import InputError


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """Refuses, before the work starts, a path that could not be written or would overwrite something needed."""
    taken = dict.fromkeys((path.resolve() for path in inputs), "one of the inputs")
    for path in filter(None, outputs):
        if clash := taken.get(path.resolve()):
            raise InputError(f"{path} is {clash}; write to another file")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise InputError(f"cannot write {path}: permission denied")
        taken[path.resolve()] = "named for two outputs"


def write_output(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
