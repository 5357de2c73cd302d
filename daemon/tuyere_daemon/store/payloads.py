"""How arrays are kept in the store: MessagePack, little-endian, with named columns so that tags can change."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
import safetensors.numpy
from msgspec import Struct

from tuyere_models.block import Block
from tuyere_plant.arrays import Codes, Floats, Ints, any_in_row
from tuyere_plant.furnace import Furnace
from tuyere_plant.readings import Readings


class _ReadingsPayload(Struct, array_like=True):
    tags: list[str]
    time: bytes
    arrival: bytes
    present: bytes
    values: bytes


def pack_readings(furnace: Furnace, readings: Readings) -> bytes:
    used = np.flatnonzero(readings.present.any(axis=0))
    payload = _ReadingsPayload(
        [furnace.tags[column].name for column in used],
        readings.time.astype("<i8").tobytes(),
        readings.arrival.astype("<i8").tobytes(),
        np.packbits(readings.present[:, used]).tobytes(),
        readings.values[readings.present].astype("<f8").tobytes(),
    )
    return msgspec.msgpack.encode(payload)


def unpack_readings(furnace: Furnace, packed: bytes) -> Readings:
    """Tags that the furnace file no longer lists are left out."""
    payload = msgspec.msgpack.decode(packed, type=_ReadingsPayload)
    readings = Readings.blank(np.frombuffer(payload.time, "<i8"), len(furnace.tags))
    readings.arrival[:] = np.frombuffer(payload.arrival, "<i8")
    shape = (len(readings), len(payload.tags))
    present = np.unpackbits(np.frombuffer(payload.present, np.uint8), count=shape[0] * shape[1]).reshape(shape)
    rows, stored = np.nonzero(present)
    columns = np.array([furnace.columns.get(name, -1) for name in payload.tags], np.int64)[stored]
    listed = columns >= 0
    readings.values[rows[listed], columns[listed]] = np.frombuffer(payload.values, "<f8")[listed]
    readings.present[rows[listed], columns[listed]] = True
    # A row that lost all its tags must not pass for a closing.
    return readings if listed.all() else readings[any_in_row(readings.present) | ~any_in_row(present > 0)]


@dataclass(frozen=True)
class Hours:
    """What cleaning made of each hour, in standard units. Columns are `Furnace.process_tags` and then GUR."""

    end: Ints
    raw: Floats
    clean: Floats
    verdict: Codes

    @classmethod
    def join(cls, parts: Sequence["Hours"]) -> "Hours":
        return cls(*(np.concatenate(arrays) for arrays in zip(*(vars(part).values() for part in parts), strict=True)))

    def __getitem__(self, rows: slice | Ints) -> "Hours":
        return Hours(*(array[rows] for array in vars(self).values()))


class _HoursPayload(Struct, array_like=True):
    tags: list[str]
    end: bytes
    raw: bytes
    clean: bytes
    verdict: bytes


def pack_hours(furnace: Furnace, hours: Hours) -> bytes:
    arrays = (hours.end.astype("<i8"), hours.raw.astype("<f8"), hours.clean.astype("<f8"), hours.verdict)
    names = [tag.name for tag in furnace.process_tags]
    return msgspec.msgpack.encode(_HoursPayload(names, *(array.tobytes() for array in arrays)))


def unpack_hours(furnace: Furnace, packed: bytes, missing: int) -> Hours:
    """A tag that was added later gets NaN, and the verdict `missing`."""
    payload = msgspec.msgpack.decode(packed, type=_HoursPayload)
    end, stored = np.frombuffer(payload.end, "<i8"), {name: column for column, name in enumerate(payload.tags)}
    columns = np.array([*(stored.get(tag.name, -1) for tag in furnace.process_tags), len(stored)])

    def table(data: bytes, kind: str, blank: float) -> Floats:
        return np.where(columns >= 0, np.frombuffer(data, kind).reshape(len(end), -1)[:, columns], blank)

    verdict = table(payload.verdict, "i1", missing).astype(np.int8)
    return Hours(end, table(payload.raw, "<f8", np.nan), table(payload.clean, "<f8", np.nan), verdict)


def _layout(furnace: Furnace) -> list[tuple[str, float, float]]:
    return [(tag.name, tag.factor, tag.offset) for tag in furnace.tags]


def pack_block(furnace: Furnace, block: Block) -> bytes:
    arrays = {name: np.ascontiguousarray(array) for name, array in block.arrays().items()}
    return msgspec.msgpack.encode((_layout(furnace), safetensors.numpy.save(arrays)))


def unpack_block(furnace: Furnace, packed: bytes) -> Block | None:
    """None if the furnace's tags or units have changed since."""
    layout, arrays = msgspec.msgpack.decode(packed, type=tuple[list[tuple[str, float, float]], bytes])
    return Block(**safetensors.numpy.load(arrays)) if layout == _layout(furnace) else None
