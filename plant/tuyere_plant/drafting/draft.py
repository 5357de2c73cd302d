"""Writes the draft, with every guess marked."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from tuyere_plant.drafting.survey import Column, Survey
from tuyere_plant.drafting.vocabulary import is_counter, signal_named
from tuyere_plant.errors import InputError
from tuyere_plant.history.unit_check import UnitGuess, fits, likely_unit
from tuyere_plant.signals import CATALOGUE, Role, Signal, gives_gur

_DELAYS = {Role.LAB: "PT1H", Role.MATERIAL: "PT4H"}
"""On the slow side, since a delay that is too short flatters a backtest."""
_MOST_UNKNOWN = 60


@dataclass(frozen=True)
class _Guess:
    signal: Signal
    unit: UnitGuess
    stated: bool


def draft(found: Survey, furnace_id: str, timezone: str | None, encoding: str | None = None) -> str:
    guesses = _guesses(found)
    lines = [
        '# Drafted by `tuyere init`. Check every line marked "guess", then run `tuyere inspect`.',
        f"id = {_text(furnace_id)}",
        f"timezone = {_text(timezone or '')}"
        + ("" if timezone else '  # REQUIRED: the furnace\'s IANA zone, such as "Asia/Shanghai" or "Europe/Berlin"'),
        *(_comment(f"Left out: {reason}") for reason in found.skipped),
        *_history(found, encoding),
        *_source(found),
        "",
        "[tags]",
    ]
    if not gives_gur({guess.signal.name for guess in guesses.values()}):
        lines.append('# REQUIRED: give two tags signal = "top_gas_co" and "top_gas_co2", or one signal = "gur".')
    columns = found.columns.values()
    lines += [_known(column, guesses[column.name]) for column in columns if column.name in guesses]
    unknown = [column for column in columns if column.name not in guesses]
    if unknown:
        lines += ["", "# Not recognised. Give each a signal if one fits, or delete its line to ignore the column."]
        lines += [_unknown(column, _role(column, found, guesses), len(unknown) <= _MOST_UNKNOWN) for column in unknown]
    return "\n".join(lines) + "\n"


def _guesses(found: Survey) -> dict[str, _Guess]:
    """By column. A signal goes to the first column whose name and size both suit it."""
    guesses: dict[str, tuple[str, _Guess]] = {}
    for column in found.columns.values():
        if (name := signal_named(column.name)) and column.level is not None and name not in guesses:
            signal, unit = CATALOGUE[name], None
            with suppress(InputError):
                unit = (
                    UnitGuess(column.unit)
                    if column.unit and fits(signal, column.level, UnitGuess(column.unit))
                    else None
                )
            if chosen := unit or likely_unit(signal, column.level):
                guesses[name] = column.name, _Guess(signal, chosen, stated=unit is not None)
    return dict(guesses.values())


def _role(column: Column, found: Survey, guesses: dict[str, _Guess]) -> Role:
    """A column is of the same kind as the known ones in its table."""
    beside = [other.name for other in found.columns.values() if other.table == column.table]
    roles = [guesses[name].signal.role for name in beside if name in guesses]
    if any(role.is_process for role in roles) or not (roles or column.reported):
        return Role.DETECTION
    return roles[0] if roles else Role.LAB


def _known(column: Column, guess: _Guess) -> str:
    delay = _delay(column, guess.signal.role)
    guessed = ", ".join(["signal", *([] if guess.stated else ["unit"]), *(["delay"] if delay else [])])
    entry = f'signal = "{guess.signal.name}", {guess.unit}{delay}'
    return f"{_key(column.name)} = {{ {entry} }}  # guess: {guessed}; reads about {column.level:g}"


def _unknown(column: Column, role: Role, listed: bool) -> str:
    unit, delay = f", unit = {_text(column.unit)}" if column.unit else "", _delay(column, role)
    line = f'{_key(column.name)} = {{ role = "{role}"{unit}{delay} }}'
    if column.level is None:
        return f"# {line}  # has no numbers but zero"
    if is_counter(column.name):
        return f"# {line}  # looks like a counter"
    return f"{'' if listed else '# '}{line}  # guess: role{', delay' if delay else ''}; reads about {column.level:g}"


def _delay(column: Column, role: Role) -> str:
    return "" if role.is_process or column.reported else f', delay = "{_DELAYS[role]}"'


def _history(found: Survey, encoding: str | None) -> Iterator[str]:
    if not found.time_columns:
        return
    yield from ("", "[history]", f"time_columns = [{', '.join(map(_text, found.time_columns))}]  # guess")
    if encoding:
        yield f"encoding = {_text(encoding)}"
    if found.doubtful_time_format:
        yield "# REQUIRED: day and month could be either way round. Check this guess, and remove its #."
        yield f"# time_format = {_text(found.doubtful_time_format)}"
    yield from (f"{key} = {_text(name)}  # guess" for key, name in found.long.items())
    yield '# stamp = "start"  # if each row is stamped at the start of the period that it averages'
    yield '# sampling = "on_change"  # if the historian stores a value only when it changes'


def _source(found: Survey) -> Iterator[str]:
    if found.format:
        yield from ("", "[source]", f'format = "{found.format}"', '# topics = ["plant.bf"]  # where these are sent')


def _text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _text(name)


def _comment(text: str) -> str:
    return "# " + "".join(letter if letter.isprintable() else " " for letter in text)
