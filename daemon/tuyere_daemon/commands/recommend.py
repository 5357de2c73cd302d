"""`tuyere recommend`."""

from pathlib import Path

import click

from tuyere_daemon.commands.options import furnace_argument, store_option


@click.command("recommend")
@furnace_argument
@click.option("--json", "whole", is_flag=True, help="Print the whole message, with the Pareto set.")
@store_option
def command(furnace_file: Path, whole: bool, store: str) -> None:
    """Search for better set-points now, from the latest stored hour. Publishes and stores nothing."""
    from tuyere_daemon.advice_on_demand import as_json, recommend_now, show_recommendation, warn_if_old
    from tuyere_daemon.store import open_store
    from tuyere_plant.furnace_file import load_furnace

    furnace = load_furnace(furnace_file)
    advice = recommend_now(open_store(store, create=False), furnace)
    warn_if_old(advice)
    click.echo(as_json(advice) if whole else show_recommendation(furnace, advice))
