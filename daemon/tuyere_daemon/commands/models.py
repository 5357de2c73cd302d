"""`tuyere models`."""

from pathlib import Path

import click

from tuyere_daemon.commands.options import furnace_argument, store_option


@click.command("models")
@furnace_argument
@click.option("--show", metavar="ID", help="Print a model's data span, inputs, settings and scores as JSON.")
@click.option("--promote", metavar="ID", help="Make a model live.")
@click.option("--pin", metavar="ID", help="Make a model live, and keep retraining from replacing it.")
@click.option("--unpin", is_flag=True, help="Let a better model replace the live one again.")
@click.option("--rollback", is_flag=True, help="Go back to the model that was live before, and pin it.")
@store_option
def command(
    furnace_file: Path, show: str | None, promote: str | None, pin: str | None, unpin: bool, rollback: bool, store: str
) -> None:
    """List a furnace's models, or choose the live one. A running daemon follows from its next hour."""
    import json

    from tuyere_daemon import model_choice
    from tuyere_daemon.store import open_store
    from tuyere_plant.furnace_file import load_furnace

    if sum(map(bool, (show, promote, pin, unpin, rollback))) > 1:
        raise click.UsageError("give only one of --show, --promote, --pin, --unpin and --rollback")
    furnace, opened = load_furnace(furnace_file), open_store(store, create=False)
    if show:
        click.echo(json.dumps(model_choice.card(opened, furnace, show), indent=2, ensure_ascii=False))
        return
    if chosen := promote or pin:
        model_choice.promote(opened, furnace, chosen, pinned=bool(pin))
    elif unpin:
        model_choice.unpin(opened, furnace)
    elif rollback:
        model_choice.roll_back(opened, furnace)
    click.echo(model_choice.listing(opened, furnace))
