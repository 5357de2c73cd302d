"""The hourly values as CSV."""

import csv
import io
import math

from tuyere_daemon.inspection.findings import Findings
from tuyere_plant.clock import rfc3339


def hours_csv(findings: Findings) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["time", *(_as_text(tag.name) for tag in findings.tags)])
    for end, *values in zip(findings.end, *(tag.raw.tolist() for tag in findings.tags), strict=True):
        cells = ("" if math.isnan(value) else f"{value:.10g}" for value in values)
        writer.writerow([rfc3339(end, findings.furnace.zone), *cells])
    return text.getvalue()


def _as_text(name: str) -> str:
    """A spreadsheet would run a name such as =A1 as a formula."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@", "\t", "\r")) else name
