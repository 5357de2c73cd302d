"""`tuyere what-if`."""

from pathlib import Path

import click

from tuyere_daemon.commands.options import furnace_argument, store_option
from tuyere_plant.errors import InputError


@click.command("what-if")
@furnace_argument
@click.argument("settings", metavar="TAG=VALUE...", nargs=-1, required=True)
@click.option("--json", "whole", is_flag=True, help="Print the answer as JSON.")
@store_option
def command(furnace_file: Path, settings: tuple[str, ...], whole: bool, store: str) -> None:
    """Evaluate set-points of your own against the latest stored hour.

    TAG is a control's name or its signal, and VALUE is in the tag's own unit, such as coal_rate=46.5.
    Other controls stay as they are.
    """
    from tuyere_daemon.advice_on_demand import as_json, show_what_if, warn_if_old, what_if_now
    from tuyere_daemon.store import open_store
    from tuyere_plant.furnace_file import load_furnace

    furnace, proposed = load_furnace(furnace_file), _proposed(settings)
    answer = what_if_now(open_store(store, create=False), furnace, proposed)
    warn_if_old(answer)
    click.echo(as_json(answer) if whole else show_what_if(furnace, answer))


def _proposed(settings: tuple[str, ...]) -> dict[str, float]:
    proposed: dict[str, float] = {}
    for setting in settings:
        name, _, value = setting.rpartition("=")
        if name in proposed:
            raise InputError(f'"{name}" is given twice')
        try:
            proposed[name] = float(value if name else "")
        except ValueError:
            raise InputError(f'"{setting}" is not a setting; write it as TAG=VALUE, such as coal_rate=46.5') from None
    return proposed
