"""The hourly values as CSV."""

import math

from tuyere_daemon.inspection.findings import Findings
from tuyere_daemon.spreadsheet import csv_text
from tuyere_plant.clock import rfc3339


def hours_csv(findings: Findings) -> str:
    times = [rfc3339(end, findings.furnace.zone) for end in findings.end]
    # Ten digits hide the rounding of a trip to the standard unit and back.
    columns = [
        [None if math.isnan(value) else float(f"{value:.10g}") for value in tag.raw.tolist()] for tag in findings.tags
    ]
    return csv_text([["time", *(tag.name for tag in findings.tags)], *zip(times, *columns, strict=True)])
