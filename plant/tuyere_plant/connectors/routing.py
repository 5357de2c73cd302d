"""Which furnace and tag each sample of a topic belongs to."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from tuyere_plant.connectors import kepware, opcua, telegraf
from tuyere_plant.connectors.samples import MAX_BYTES, MAX_SAMPLES, Sample, instant_of, number
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace
from tuyere_plant.native import Reading, decode_reading, parse_json, quoted

DECODERS: dict[str, Callable[[bytes], Iterator[Sample]]] = {
    "telegraf": telegraf.decode,
    "kepware": kepware.decode,
    "opcua": opcua.decode,
}


@dataclass
class Routed:
    readings: list[Reading] = field(default_factory=list)
    """One for each furnace and time."""
    fault: str | None = None
    """Why the message, or a part of it, is refused. What could be read is still in `readings`."""
    unclaimed: list[str] = field(default_factory=list)
    """Samples that no furnace lists. On a plant's own topic, most are."""
    doubted: list[tuple[int, Sample]] = field(default_factory=list)
    """By column, the samples that became nulls."""


class Router:
    """Decodes the messages of one topic for the furnaces that read it."""

    def __init__(self, furnaces: Sequence[Furnace]) -> None:
        self._native = {furnace.id: furnace for furnace in furnaces if furnace.source.format == "native"}
        self._wanted: dict[str, dict[str, list[tuple[Furnace, int]]]] = {}
        for furnace in furnaces:
            if furnace.source.format != "native":
                wanted = self._wanted.setdefault(furnace.source.format, {})
                for column, tag in enumerate(furnace.tags):
                    wanted.setdefault(tag.source_id, []).append((furnace, column))

    def route(self, payload: bytes) -> Routed:
        if len(payload) > MAX_BYTES:
            return Routed(fault=f"too large: {len(payload)} bytes, and the limit is {MAX_BYTES}")
        if not payload.strip():
            return Routed(fault="the message is empty")
        if self._native and (not self._wanted or is_native(payload)):
            try:
                return Routed([decode_reading(payload, self._native)])
            except InputError as error:
                return Routed(fault=str(error))
        attempts = [self._route_as(kind, payload) for kind in self._wanted]
        return max(attempts, key=lambda routed: (bool(routed.readings), routed.fault is None))

    def _route_as(self, kind: str, payload: bytes) -> Routed:
        routed = Routed()
        rows: dict[tuple[str, int], dict[int, float]] = {}
        try:
            for count, sample in enumerate(DECODERS[kind](payload)):
                if count == MAX_SAMPLES:
                    return Routed(fault=f"too many values: the limit is {MAX_SAMPLES} a message")
                self._place(sample, self._wanted[kind], rows, routed)
        except InputError as error:
            routed.fault = str(error)
        routed.readings = [Reading(furnace, time, values) for (furnace, time), values in rows.items()]
        return routed

    @staticmethod
    def _place(
        sample: Sample,
        wanted: Mapping[str, list[tuple[Furnace, int]]],
        rows: dict[tuple[str, int], dict[int, float]],
        routed: Routed,
    ) -> None:
        owners = {
            furnace.id: column
            for name in reversed(sample.names)
            for furnace, column in wanted.get(name, ())
            if all(sample.labels.get(label) == str(text) for label, text in furnace.source.match.items())
        }
        if not owners:
            routed.unclaimed.append(sample.names[0])
            return
        try:
            time = instant_of(sample.stamp)
        except InputError as error:
            routed.fault = routed.fault or f"{quoted(sample.names[0])}: {error}"
            return
        value = number(sample.value) if sample.good else math.nan
        for furnace_id, column in owners.items():
            rows.setdefault((furnace_id, time), {})[column] = value
            if math.isnan(value):
                routed.doubted.append((column, sample))


def is_native(payload: bytes) -> bool:
    """Whether a message is meant as one of Tuyere's own readings, right or wrong."""
    if b'"furnace"' not in payload:
        return False
    try:
        message = parse_json(payload, MAX_BYTES)
    except InputError:
        return False
    return isinstance(message, dict) and "furnace" in message and not isinstance(message.get("values"), list)


def left_to_relay(payload: bytes, furnaces: Mapping[str, Furnace]) -> bool:
    """Whether a message on the readings topic may be a connector's, which the relay translates or refuses."""
    shared = any(furnace.source.format != "native" and not furnace.source.topics for furnace in furnaces.values())
    return shared and not is_native(payload)


def sources(furnaces: Mapping[str, Furnace], readings_topic: str) -> dict[str, Router]:
    """The topics that the relay must read. Raises InputError if two furnaces would take the same analyser's values."""
    readers: dict[str, list[Furnace]] = {}
    for furnace in furnaces.values():
        source = furnace.source
        if readings_topic in source.topics and source.format != "native":
            raise InputError(f'{furnace.id}: to read "{readings_topic}" itself, leave topics out of [source]')
        for topic in dict.fromkeys(source.topics or [readings_topic]):
            if topic != readings_topic or source.format != "native":
                readers.setdefault(topic, []).append(furnace)
    for topic, sharing in readers.items():
        for one, other in combinations(sharing, 2):
            _check_apart(one, other, topic)
    return {topic: Router(sharing) for topic, sharing in readers.items()}


def _check_apart(one: Furnace, other: Furnace, topic: str) -> None:
    """Furnaces may share a sinter plant's grades or the weather, but never their top gas."""
    gases = [
        {tag.source_id for signal in ("gur", "top_gas_co", "top_gas_co2") if (tag := furnace.tag_for(signal))}
        for furnace in (one, other)
    ]
    told_apart = any(str(other.source.match.get(label, text)) != str(text) for label, text in one.source.match.items())
    if one.source.format == other.source.format != "native" and (shared := gases[0] & gases[1]) and not told_apart:
        raise InputError(
            f'furnaces {one.id} and {other.id} would both read "{min(shared)}" from topic {topic}; give their tags '
            'different source_id values, or tell their messages apart in [source], as in match = { furnace = "bf1" }'
        )
