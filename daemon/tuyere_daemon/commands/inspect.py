"""`tuyere inspect`."""

from pathlib import Path

import click

from tuyere_daemon.commands.options import OUTPUT_FILE, furnace_argument, history_argument
from tuyere_daemon.commands.outputs import check_outputs, write_output


@click.command()
@furnace_argument
@history_argument
@click.option("--hours", type=OUTPUT_FILE, metavar="F.csv", help="Write the hourly values, before 3-sigma cleaning.")
@click.option("--report", type=OUTPUT_FILE, metavar="F.html", help="Write a page with a plot of every tag.")
def command(furnace_file: Path, history: tuple[Path, ...], hours: Path | None, report: Path | None) -> None:
    """Show how history files are read. Reports span, gaps, stops, faulty tags and what cleaning would change."""
    from tuyere_daemon.inspection.findings import examine
    from tuyere_daemon.inspection.hours_file import hours_csv
    from tuyere_daemon.inspection.terminal import show
    from tuyere_plant.furnace_file import load_furnace
    from tuyere_plant.history import read_history

    check_outputs((hours, report), (furnace_file, *history))
    furnace = load_furnace(furnace_file)
    findings = examine(furnace, *read_history(furnace, history))
    if hours:
        write_output(hours, hours_csv(findings).encode())
    if report:
        from tuyere_daemon.inspection.page import page

        write_output(report, page(findings).encode())
    show(findings)
