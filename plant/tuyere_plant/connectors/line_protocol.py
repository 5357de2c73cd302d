"""InfluxDB line protocol, Telegraf's default output: `name,tag=text field=1.5,other="text" nanoseconds`."""

import re
from collections.abc import Iterator
from typing import Any

from tuyere_plant.connectors.samples import number
from tuyere_plant.errors import InputError
from tuyere_plant.native import quoted

# Possessive repeats keep the time linear whatever the line holds.
_KEY = r"(?:\\.|[^\\,= ])++"
_VALUE = r'"(?:\\.|[^\\"])*+"|[^", ]++'
_PAIR = re.compile(rf"({_KEY})=({_VALUE})")
_TAG = re.compile(rf",({_KEY})=((?:\\.|[^\\, ])++)")
LINE = re.compile(
    rf"(?P<name>(?:\\.|[^\\, ])++)(?P<tags>(?:{_TAG.pattern})*+) ++"
    rf"(?P<fields>{_PAIR.pattern}(?:,{_PAIR.pattern})*+)(?: ++(?P<stamp>-?[0-9]++))?"
)


def metrics(text: str) -> Iterator[dict[str, Any] | InputError]:
    """Each line in the shape of Telegraf's JSON, or what is wrong with it."""
    for line in map(str.strip, text.split("\n")):
        if not line or line.startswith("#"):
            continue
        if not (parts := LINE.fullmatch(line)):
            yield InputError(f"neither JSON nor line protocol: {quoted(line)}")
            continue
        yield {
            "name": _unescaped(parts["name"]),
            "tags": {_unescaped(key): _unescaped(value) for key, value in _TAG.findall(parts["tags"])},
            "fields": {_unescaped(key): _value(value) for key, value in _PAIR.findall(parts["fields"])},
            "timestamp": parts["stamp"],
        }


def _unescaped(text: str) -> str:
    return re.sub(r"\\([,= ])", r"\1", text) if "\\" in text else text


def _value(text: str) -> object:
    if text.startswith('"'):
        return re.sub(r'\\(["\\])', r"\1", text[1:-1])
    if text.lower() in ("t", "true", "f", "false"):
        return text[0] in "tT"
    return number(text[:-1] if text[-1] in "iu" else text)
