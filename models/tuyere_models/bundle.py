"""Arrays and a JSON header as one safetensors file: the form of models and snapshots. It holds data, never code."""

from typing import Any

import msgspec
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from tuyere_plant.arrays import Arrays

_HEADER = "header"


def pack(header: dict[str, Any], parts: dict[str, Arrays]) -> bytes:
    arrays = {
        f"{part}/{name}": np.require(array, requirements="C")
        for part, named in parts.items()
        for name, array in named.items()
    }
    return save(arrays | {_HEADER: np.frombuffer(msgspec.json.encode(header), np.uint8)})


def unpack(data: bytes) -> tuple[dict[str, Any], dict[str, Arrays]]:
    """Raises ValueError if `data` is not a bundle."""
    try:
        arrays = load(data)
        header = msgspec.json.decode(arrays.pop(_HEADER).tobytes(), type=dict[str, Any])
    except (SafetensorError, KeyError, msgspec.DecodeError) as error:
        raise ValueError("damaged, or not written by Tuyere") from error
    parts: dict[str, Arrays] = {}
    for key, array in arrays.items():
        part, _, name = key.partition("/")
        parts.setdefault(part, {})[name] = array
    return header, parts
