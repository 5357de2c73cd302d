"""`tuyere train`."""

from pathlib import Path

import click

from tuyere_daemon.commands.options import INPUT_FILE, furnace_argument, parse_date, store_option
from tuyere_daemon.commands.progress import progress_bar


@click.command("train")
@furnace_argument
@click.argument("history", nargs=-1, type=INPUT_FILE)
@click.option("--until", metavar="DATE", help="Use only what arrived before this.")
@store_option
def command(furnace_file: Path, history: tuple[Path, ...], until: str | None, store: str) -> None:
    """Store history and fit a model. It learns from all that the store holds, and leaves the sensor ready to run."""
    from tuyere_daemon.history_store import train_and_store
    from tuyere_daemon.store import open_store
    from tuyere_daemon.store.archive import END_OF_TIME
    from tuyere_plant.clock import rfc3339
    from tuyere_plant.furnace_file import load_furnace
    from tuyere_plant.history import load_history
    from tuyere_plant.readings import Readings

    furnace = load_furnace(furnace_file)
    limit = parse_date(until, furnace.zone) if until else END_OF_TIME
    with progress_bar() as progress:
        progress("Reading history", 0)
        readings = load_history(furnace, history) if history else Readings.blank([], len(furnace.tags))
        opened = open_store(store, create=bool(history))
        model = train_and_store(opened, furnace, readings, limit, progress)
    opened.engine.dispose()
    span = f"{rfc3339(model.first_hour, furnace.zone)} to {rfc3339(model.last_hour, furnace.zone)}"
    click.echo(f"Model {model.id} is live for {furnace.id} in {opened.name}, trained on {span}.")
