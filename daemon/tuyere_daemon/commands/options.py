"""Arguments and options that several commands share."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

import click

from tuyere_plant.clock import instant
from tuyere_plant.errors import InputError

Command = TypeVar("Command", bound=Callable[..., Any])

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)

furnace_argument = click.argument("furnace_file", metavar="FURNACE.toml", type=INPUT_FILE)
history_argument = click.argument("history", nargs=-1, required=True, type=INPUT_FILE)


def service_option(flag: str, *names: str, **details: Any) -> Callable[[Command], Command]:
    """An option that can also be set by its TUYERE_* variable."""
    variable = "TUYERE" + flag[1:].upper().replace("-", "_")
    return click.option(flag, *names, envvar=variable, show_envvar=True, show_default=True, **details)


store_option = service_option(
    "--store", default="sqlite:///tuyere.db", metavar="URL", help="SQLite or PostgreSQL database."
)
listen_option = service_option(
    "--listen", default="127.0.0.1:9410", metavar="HOST:PORT", help="Serves the console, metrics and health checks."
)


def parse_date(text: str, zone: ZoneInfo) -> int:
    """A date, or date and time, in the furnace's zone unless it has an offset."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise InputError(f'"{text}" is not a date; write it as 2025-03-12 or 2025-03-12T18:00') from None
    return instant(moment if moment.tzinfo else moment.replace(tzinfo=zone))
