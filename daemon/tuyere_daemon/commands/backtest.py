"""`tuyere backtest`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tuyere_daemon.commands.options import OUTPUT_FILE, furnace_argument, history_argument, parse_date
from tuyere_daemon.commands.outputs import check_outputs, write_output
from tuyere_daemon.commands.progress import progress_bar

if TYPE_CHECKING:
    from tuyere_models.backtest import Backtest


@click.command()
@furnace_argument
@history_argument
@click.option("--from", "start", required=True, metavar="DATE", help="Train on what precedes it, and predict the rest.")
@click.option("--predictions", type=OUTPUT_FILE, metavar="F.jsonl", help="Write each hour's prediction message.")
@click.option("--recommendations", type=OUTPUT_FILE, metavar="F.jsonl", help="Also advise each night, and write that.")
@click.option("--report", type=OUTPUT_FILE, metavar="F.html", help="Write one page of tables and plots.")
@click.option("--papers", is_flag=True, help="Also fit and score the published methods: SVR, DNN, beta-SER and SERCAM.")
def command(
    furnace_file: Path,
    history: tuple[Path, ...],
    start: str,
    predictions: Path | None,
    recommendations: Path | None,
    report: Path | None,
    papers: bool,
) -> None:
    """Show what the daemon would have published. Scores stand beside persistence."""
    from msgspec.json import Encoder

    from tuyere_models.backtest import backtest
    from tuyere_plant.furnace_file import load_furnace
    from tuyere_plant.history import check_units, load_history

    check_outputs((predictions, recommendations, report), (furnace_file, *history))
    furnace = load_furnace(furnace_file)
    moment = parse_date(start, furnace.zone)
    with progress_bar() as progress:
        progress("Reading history", 0)
        readings = load_history(furnace, history)
        check_units(furnace, readings)
        result = backtest(furnace, readings, moment, recommendations is not None, progress)
    for path, messages in ((predictions, result.predictions), (recommendations, result.recommendations)):
        if path:
            write_output(path, Encoder().encode_lines(messages))
    _show(result)
    if papers or report:
        _compare(result, papers, report)


def _show(result: "Backtest") -> None:
    from tuyere_models.scoring import score_table

    first, last = result.predictions[0], result.predictions[-1]
    click.echo(f"{result.furnace.id}: {len(result.predictions)} hours predicted, {first.time} to {last.time}")
    promoted = sum(each.promoted for each in result.retrainings)
    click.echo(f"Retrainings: {len(result.retrainings)}, of which {promoted} replaced the live model")
    lines = [["Target", "Method", "Hours", "MAE", "RMSE", "Interval score", "Coverage", "Answered", "Degraded"]]
    for name, score in score_table(result.series).items():
        ours = [f"{figure:#.3g}" for figure in (score.mae, score.rmse, score.interval_score)]
        theirs = (score.persistence_mae, score.persistence_rmse, score.persistence_interval_score)
        shares = [f"{share:.1%}" for share in (score.coverage, score.answered, score.degraded)]
        lines.append([name, "Tuyere", str(score.hours), *ours, *shares])
        lines.append(["", "persistence", "", *(f"{figure:#.3g}" for figure in theirs), "", "", ""])
    if len(lines) == 1:
        click.echo("Nothing was measured after these hours, so there is no score.")
    else:
        _print_table(lines)


def _compare(result: "Backtest", papers: bool, report: Path | None) -> None:
    from tuyere_models.papers.comparison import compare, table

    with progress_bar() as progress:
        rows = compare(result, progress)
    if papers:
        _print_table(table(rows))
    if report:
        from tuyere_models.report.page import render

        write_output(report, render(result, rows).encode())


def _print_table(lines: list[list[str]]) -> None:
    """A header and rows. The first two columns are words, and the rest figures."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    click.echo()
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [cell + gap if at < 2 else gap + cell for at, (cell, gap) in enumerate(zip(line, gaps, strict=True))]
        click.echo("  ".join(cells).rstrip())
