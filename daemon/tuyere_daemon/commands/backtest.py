"""`tuyere backtest`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tuyere_daemon.commands.options import OUTPUT_FILE, furnace_argument, history_argument, parse_date
from tuyere_daemon.commands.progress import progress_bar

if TYPE_CHECKING:
    from tuyere_models.backtest import Backtest


@click.command()
@furnace_argument
@history_argument
@click.option("--from", "start", required=True, metavar="DATE", help="Train on what precedes it, and predict the rest.")
@click.option("--predictions", type=OUTPUT_FILE, metavar="F.jsonl", help="Write each hour's prediction message.")
@click.option("--recommendations", type=OUTPUT_FILE, metavar="F.jsonl", help="Also advise each night, and write that.")
def command(
    furnace_file: Path, history: tuple[Path, ...], start: str, predictions: Path | None, recommendations: Path | None
) -> None:
    """Show what the daemon would have published, scored beside persistence."""
    from tuyere_models.backtest import backtest
    from tuyere_plant.furnace_file import load_furnace
    from tuyere_plant.history import check_units, load_history

    furnace = load_furnace(furnace_file)
    moment = parse_date(start, furnace.zone)
    with progress_bar() as progress:
        progress("Reading history", 0)
        readings = load_history(furnace, history)
        check_units(furnace, readings)
        result = backtest(furnace, readings, moment, recommendations is not None, progress)
    _write(predictions, result.predictions)
    _write(recommendations, result.recommendations)
    _show(result)


def _write(path: Path | None, messages: Iterable[object]) -> None:
    import msgspec

    if path:
        path.write_bytes(msgspec.json.Encoder().encode_lines(messages))


def _show(result: "Backtest") -> None:
    from tuyere_models.scoring import score_table

    for name, score in score_table(result.series).items():
        click.echo(f"{name} {score}")
