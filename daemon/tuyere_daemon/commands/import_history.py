"""`tuyere import`."""

from pathlib import Path

import click

from tuyere_daemon.commands.options import furnace_argument, history_argument, store_option


@click.command("import")
@furnace_argument
@history_argument
@store_option
def command(furnace_file: Path, history: tuple[Path, ...], store: str) -> None:
    """Backfill an outage or a lab spreadsheet. Safe to repeat, and safe while the daemon runs."""
    from tuyere_daemon.history_store import import_readings
    from tuyere_daemon.store import open_store
    from tuyere_plant.furnace_file import load_furnace
    from tuyere_plant.history import check_units, load_history

    furnace = load_furnace(furnace_file)
    opened = open_store(store, create=False)
    readings = load_history(furnace, history)
    check_units(furnace, readings)
    imported = import_readings(opened, furnace, readings)
    opened.engine.dispose()
    click.echo(f"{imported.values} of {readings.present.sum()} values were new or changed.")
    if imported.hours_closed:
        click.echo(f"They closed {imported.hours_closed} hours, whose predictions the daemon will publish.")
