"""`tuyere restore`."""

from pathlib import Path

import click

from tuyere_daemon.commands.options import INPUT_FILE, store_option


@click.command("restore")
@click.argument("file", type=INPUT_FILE)
@store_option
def command(file: Path, store: str) -> None:
    """Fill a new, empty store from a backup. The daemon then reads everything since from Kafka."""
    from tuyere_daemon.store import open_store
    from tuyere_daemon.store.backup import copy_store

    source, target = open_store(f"sqlite:///{file}", create=False), open_store(store)
    copy_store(source, target)
    for opened in (source, target):
        opened.engine.dispose()
    click.echo(f"Restored {file} to {target.name}.")
