"""Reads and checks a furnace file."""

import math
import re
import tomllib
import unicodedata
from datetime import timedelta
from difflib import get_close_matches
from pathlib import Path
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

import msgspec
from msgspec import Struct

from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace, Tag
from tuyere_plant.names import plain, suggestion
from tuyere_plant.settings.advice import AdviceSettings
from tuyere_plant.settings.history import HistorySettings
from tuyere_plant.settings.source import SourceSettings
from tuyere_plant.settings.training import TrainingSettings
from tuyere_plant.signals import CATALOGUE, Role, gives_gur
from tuyere_plant.text import open_text
from tuyere_plant.units import conversion

MAX_TAGS = 500
MAX_BYTES = 2**20
_ID = re.compile(r"\w[\w.-]{0,63}")
Section = TypeVar("Section", bound=Struct)


class _TagEntry(Struct, forbid_unknown_fields=True):
    signal: str | None = None
    role: Role | None = None
    label: str | None = None
    unit: str | None = None
    scale: float = 1.0
    delay: timedelta | None = None
    source_id: str | None = None
    forecast: bool = False
    plausible: tuple[float, float] | None = None
    limits: tuple[float, float] | None = None
    max_move: float | None = None


class _File(Struct, forbid_unknown_fields=True):
    id: str
    timezone: str
    tags: dict[str, Any]
    grace: timedelta = timedelta(minutes=10)
    history: dict[str, Any] = {}
    source: dict[str, Any] = {}
    advice: dict[str, Any] = {}
    training: dict[str, Any] = {}


def load_furnace(path: Path) -> Furnace:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"over {MAX_BYTES} bytes, too large for a furnace file; it goes before the history files")
        with open_text(path) as file:
            return parse_furnace(file.read().lstrip("\ufeff"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def parse_furnace(text: str) -> Furnace:
    try:
        file = _section(tomllib.loads(text), _File, "the file")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}{_toml_fix(text, str(error))}") from error
    if not _ID.fullmatch(file.id):
        raise InputError(f'id "{file.id}" must be 1 to 64 letters, digits, dots, dashes or underscores')
    if len(file.tags) > MAX_TAGS:
        raise InputError(f"[tags] lists {len(file.tags)} tags; the limit is {MAX_TAGS}")
    if not timedelta() < file.grace < timedelta(hours=1):
        raise InputError('grace must be over zero and under an hour, such as "PT10M"')
    tags = [_tag(name, entry) for name, entry in file.tags.items()]
    _check_signals(tags)
    history = _section(file.history, HistorySettings, "[history]")
    if history.timezone is not None:
        zone_named(history.timezone, "timezone in [history]")
    return Furnace(
        id=file.id,
        zone=zone_named(file.timezone),
        tags=tuple(sorted(tags, key=lambda tag: not tag.role.is_process)),
        grace=file.grace,
        history=history,
        source=_section(file.source, SourceSettings, "[source]"),
        advice=_section(file.advice, AdviceSettings, "[advice]"),
        training=_section(file.training, TrainingSettings, "[training]"),
    )


def _toml_fix(text: str, error: str) -> str:
    number = re.search(r"line (\d+)", error)
    line = text.split("\n")[int(number[1]) - 1].strip() if number else ""
    if odd := re.search("[\u00a0\u2018\u2019\u201c\u201d\u3000\uff0c\uff1d]", line):
        return f"; retype the {unicodedata.name(odd[0]).lower()} in {line[:80]!r} as its plain character"
    if re.match(r"[^\s=\"'\[#][^=]*=", line) and not re.match(r"[A-Za-z0-9_.-]+\s*=", line):
        return f"; put quotation marks round the name in {line[:80]!r}"
    return f" in {line[:80]!r}" if line else ""


def _section(table: object, kind: type[Section], where: str) -> Section:
    if not isinstance(table, dict):
        raise InputError(f'{where} must be a table of keys and values, such as {{ signal = "top_gas_co", unit = "%" }}')
    kinds = {field.name: field.type for field in msgspec.structs.fields(kind)}
    for key in table.keys() - kinds.keys():
        raise InputError(f'unknown key "{key}" in {where}; {suggestion(key, kinds)}')
    for key, value in table.items():
        try:
            msgspec.convert(value, kinds[key])
        except msgspec.ValidationError as error:
            raise InputError(f"{key} in {where}: {error}{_fix(value, kinds[key])}") from error
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{where}: {error}".replace(": Object missing required field", " lacks the key")) from error


def _fix(value: object, kind: object) -> str:
    for option in get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,):
        if option is Role or get_origin(option) is Literal:
            return f"; {suggestion(str(value), Role if option is Role else get_args(option))}"
        if option is timedelta:
            return '; write an ISO 8601 duration, such as "PT30M" for 30 minutes or "P7D" for 7 days'
        if get_origin(option) is tuple and not isinstance(value, list):
            return "; write a list, in square brackets"
    return ""


def zone_named(name: str, key: str = "timezone") -> ZoneInfo:
    if not name:
        raise InputError(f'{key} is empty; set it to an IANA zone name, such as "Asia/Shanghai" or "Europe/Berlin"')
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        zones = sorted(available_timezones())
        alike = [zone for zone in zones if plain(zone).endswith(plain(name))] or get_close_matches(name, zones, n=1)
        example = alike[0] if alike else "Asia/Shanghai"
        raise InputError(f'{key} "{name}" is not an IANA zone name, such as "{example}"') from error


def _tag(name: str, table: object) -> Tag:
    where = f'tag "{name}"'
    if isinstance(table, dict) and (steps := [key for key, value in table.items() if isinstance(value, dict)]):
        raise InputError(f'{where}: put quotation marks round a name with dots, as in "{name}.{steps[0]}"')
    entry = _section(table, _TagEntry, where)
    if entry.signal is not None and entry.signal not in CATALOGUE:
        raise InputError(f'{where}: unknown signal "{entry.signal}"; {suggestion(entry.signal, CATALOGUE)}')
    signal = CATALOGUE[entry.signal] if entry.signal else None
    role = entry.role or (signal.role if signal else None)
    if role is None:
        raise InputError(f"{where}: give it a signal, or a role ({', '.join(Role)})")
    if signal and role.is_process != signal.role.is_process:
        raise InputError(f'{where}: signal "{signal.name}" cannot have role "{role}"; remove the role')
    if not math.isfinite(entry.scale) or entry.scale <= 0:
        raise InputError(f"{where}: scale must be a positive number")
    if entry.delay is not None and (role.is_process or entry.delay < timedelta()):
        raise InputError(f'{where}: delay is for lab and material tags, and is zero or more, such as "PT30M"')
    if entry.forecast and role is not Role.LAB:
        raise InputError(f"{where}: only a lab tag can have forecast = true")
    if entry.max_move is not None and not entry.max_move >= 0:
        raise InputError(f"{where}: max_move must be zero or more")
    unit = entry.unit or (signal.unit if signal else "")
    try:
        factor, offset = conversion(unit, signal.unit) if signal else (1.0, 0.0)
    except InputError as error:
        raise InputError(f"{where}: unit: {error}") from error
    factor *= entry.scale

    def standard(key: str, bounds: tuple[float, float] | None) -> tuple[float, float] | None:
        if bounds and not bounds[0] < bounds[1]:
            raise InputError(f"{where}: {key} must be [lowest, highest]")
        return (bounds[0] * factor + offset, bounds[1] * factor + offset) if bounds else None

    return Tag(
        name=name,
        role=role,
        signal=signal,
        label=entry.label or (signal.label if signal else name),
        unit=unit,
        scale=entry.scale,
        factor=factor,
        offset=offset,
        plausible=standard("plausible", entry.plausible)
        or ((signal.low, signal.high) if signal else (-math.inf, math.inf)),
        source_id=entry.source_id or name,
        delay=entry.delay,
        forecast=entry.forecast or entry.signal == "phosphorus",
        limits=standard("limits", entry.limits),
        max_move=None if entry.max_move is None else entry.max_move * factor,
    )


def _check_signals(tags: list[Tag]) -> None:
    owners: dict[str, str] = {}
    senders: dict[str, str] = {}
    for tag in tags:
        if senders.setdefault(tag.source_id, tag.name) != tag.name:
            raise InputError(f'tags "{senders[tag.source_id]}" and "{tag.name}" have the same source_id; change one')
        if tag.signal and owners.setdefault(tag.signal.name, tag.name) != tag.name:
            raise InputError(
                f'tags "{owners[tag.signal.name]}" and "{tag.name}" both have signal "{tag.signal.name}"; '
                f'keep it on one, and give the other role = "{tag.role}"'
            )
    if not gives_gur(owners.keys()):
        raise InputError('[tags] cannot give GUR; add tags with signals "top_gas_co" and "top_gas_co2", or "gur"')
