"""The findings in the terminal."""

import sys

from rich.console import Console
from rich.table import Table
from rich.text import Text

from tuyere_daemon.inspection.findings import Findings
from tuyere_daemon.inspection.wording import COLUMNS, summary, tag_faults, tag_row, warnings


def show(findings: Findings) -> None:
    console = Console(highlight=False, width=None if sys.stdout.isatty() else 120)

    def text(words: str, style: str = "") -> Text:
        """A file's own words must not act as markup or terminal codes, nor fail in a narrow locale."""
        printable = "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in words)
        return Text(printable.encode(console.encoding, "backslashreplace").decode(console.encoding), style)

    def pairs(entries: dict[str, list[str]]) -> None:
        grid = Table.grid(padding=(0, 2))
        grid.add_column()
        grid.add_column(overflow="fold")
        for title, lines in entries.items():
            grid.add_row(text(title, "bold"), text("\n".join(lines)))
        console.print(grid, "")

    pairs({"Furnace": [findings.furnace.id]} | summary(findings))
    table, every = Table(box=None, pad_edge=False), [findings.gur, *findings.tags]
    for position, title in enumerate(COLUMNS):
        table.add_column(title, justify="right" if position > 1 else "left", overflow="fold")
    for series in every:
        table.add_row(*map(text, tag_row(series)))
    console.print(table, "")
    faults = {series.name: ["; ".join(found)] for series in every if (found := list(tag_faults(findings, series)))}
    if faults:
        pairs(faults)
    for warning in warnings(findings):
        console.print(text(f"Warning: {warning}", "yellow"), soft_wrap=True)
