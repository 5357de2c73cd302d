"""Arguments and options that several commands share."""

from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import click

from tuyere_plant.clock import instant
from tuyere_plant.errors import InputError

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)

furnace_argument = click.argument("furnace_file", metavar="FURNACE.toml", type=INPUT_FILE)
history_argument = click.argument("history", nargs=-1, required=True, type=INPUT_FILE)
store_option = click.option(
    "--store",
    envvar="TUYERE_STORE",
    show_envvar=True,
    default="sqlite:///tuyere.db",
    show_default=True,
    metavar="URL",
    help="SQLite or PostgreSQL database.",
)


def parse_date(text: str, zone: ZoneInfo) -> int:
    """A date, or date and time, in the furnace's zone unless it has an offset."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise InputError(f'"{text}" is not a date; write it as 2025-03-12 or 2025-03-12T18:00') from None
    return instant(moment if moment.tzinfo else moment.replace(tzinfo=zone))
