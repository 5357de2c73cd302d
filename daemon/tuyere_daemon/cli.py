"""The `tuyere` command."""

import sys
from importlib import import_module

import click

from tuyere_plant.errors import InputError

_MODULES = {
    "demo": "demo",
    "init": "init",
    "inspect": "inspect",
    "backtest": "backtest",
    "train": "train",
    "run": "run",
    "replay": "replay",
    "simulate": "simulate",
    "tail": "tail",
    "recommend": "recommend",
    "what-if": "what_if",
    "models": "models",
    "import": "import_history",
    "backup": "backup",
    "restore": "restore",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = import_module(f"tuyere_daemon.commands.{_MODULES[cmd_name]}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="tuyere")
def tuyere() -> None:
    """An always-on soft sensor for blast furnaces. Start with `tuyere demo`."""


def main() -> None:
    try:
        tuyere()
    except InputError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2)
    except OSError as error:
        if error.filename is None:
            raise
        click.echo(f"Error: {error.filename}: {error.strerror}", err=True)
        sys.exit(2)
