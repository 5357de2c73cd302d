"""`tuyere backup`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tuyere_daemon.commands.options import OUTPUT_FILE, store_option
from tuyere_plant.errors import InputError


@click.command("backup")
@click.argument("file", type=OUTPUT_FILE)
@store_option
def command(file: Path, store: str) -> None:
    """Copy the store into one new SQLite file. Safe while the daemon runs."""
    from tuyere_daemon.store import open_store
    from tuyere_daemon.store.backup import copy_store

    if file.exists():
        raise InputError(f"{file} exists; a backup never overwrites")
    source = open_store(store, create=False)
    # Written aside and then moved, so that half a backup never looks like a whole one.
    with TemporaryDirectory(dir=file.parent) as folder:
        partial = Path(folder) / "backup.db"
        target = open_store(f"sqlite:///{partial}")
        copy_store(source, target)
        target.engine.dispose()
        partial.rename(file)
    click.echo(f"Copied {source.name} to {file}.")
