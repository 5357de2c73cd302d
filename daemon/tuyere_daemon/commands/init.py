"""`tuyere init`."""

from pathlib import Path

import click

from tuyere_daemon.commands.options import OUTPUT_FILE, history_argument
from tuyere_daemon.commands.outputs import write_output
from tuyere_plant.errors import InputError


@click.command()
@history_argument
@click.option("--out", type=OUTPUT_FILE, metavar="FURNACE.toml", help="Write this new file instead of printing.")
@click.option("--id", "furnace_id", help="The furnace's name in messages.  [default: bf1]")
@click.option("--timezone", metavar="ZONE", help="The furnace's IANA zone, such as Asia/Shanghai. Never guessed.")
@click.option("--time-column", multiple=True, metavar="NAME", help="The column of times, if a table has several.")
@click.option("--encoding", metavar="NAME", help="The files' text encoding, if their headers come out garbled.")
def command(
    history: tuple[Path, ...],
    out: Path | None,
    furnace_id: str | None,
    timezone: str | None,
    time_column: tuple[str, ...],
    encoding: str | None,
) -> None:
    """Draft a furnace file from history files. Its guesses are marked."""
    from tuyere_plant.drafting.draft import draft
    from tuyere_plant.drafting.survey import survey
    from tuyere_plant.furnace_file import zone_named
    from tuyere_plant.settings.history import HistorySettings

    if out and out.exists():
        raise InputError(f"{out} exists already; choose another name, or delete it first")
    if timezone is not None:
        zone_named(timezone, "--timezone")
    try:
        settings = HistorySettings(time_columns=time_column, encoding=encoding)
    except ValueError as error:
        raise InputError(str(error)) from error
    found = survey(history, settings)
    text = draft(found, furnace_id or found.furnace or "bf1", timezone, encoding).encode()
    if out is None:
        click.echo(text, nl=False)  # as bytes, since TOML is UTF-8 whatever the terminal uses
        return
    write_output(out, text)
    needed = 'fill in the lines marked "REQUIRED", ' if b"# REQUIRED" in text else ""
    click.echo(f'Wrote {out}. Next: {needed}check those marked "guess", and run `tuyere inspect`.')
