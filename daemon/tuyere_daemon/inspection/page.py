"""The findings as one HTML file, which needs nothing else to display."""

import base64
import io

import matplotlib.dates
import numpy as np
from jinja2 import Environment, PackageLoader
from matplotlib.figure import Figure

from tuyere_daemon.inspection.findings import Findings, Series
from tuyere_daemon.inspection.wording import COLUMNS, summary, tag_faults, tag_row, warnings
from tuyere_models.block import State, Verdict
from tuyere_plant.clock import DAY

COLOURS = {"kept": "#2563a8", "replaced": "#d1451b", "stop": "#f6dfa8", "gap": "#dfe2e6"}


def page(findings: Findings) -> str:
    templates = Environment(loader=PackageLoader(__package__, "."), autoescape=True, trim_blocks=True)
    tags = [
        {
            "series": series,
            "row": tag_row(series),
            "faults": list(tag_faults(findings, series)),
            "plot": None if np.isnan(series.raw).all() else _plot(findings, series),
        }
        for series in (findings.gur, *findings.tags)
    ]
    return templates.get_template("page.html").render(
        furnace=findings.furnace.id,
        summary=summary(findings),
        warnings=warnings(findings),
        columns=COLUMNS,
        tags=tags,
        colours=COLOURS,
    )


def _plot(findings: Findings, series: Series) -> str:
    """A PNG in base 64. Names stay in the page, where the browser has fonts for every script."""
    figure = Figure(figsize=(10, 1.7), dpi=130)
    axes = figure.add_axes((0.06, 0.2, 0.93, 0.76))
    time, zone = findings.end.astype("datetime64[ms]"), findings.furnace.zone
    for state, colour in ((State.STOPPED, COLOURS["stop"]), (State.NO_DATA, COLOURS["gap"])):
        spans = [(start / DAY, (stop - start) / DAY) for start, stop in findings.spells(state)]  # days since 1970
        axes.broken_barh(spans, (0, 1), transform=axes.get_xaxis_transform(), color=colour, linewidth=0)
    dots = not series.is_process or len(time) < 100
    style = ("-" if series.is_process else "") + ("." if dots else "")
    axes.plot(time, series.clean, style, color=COLOURS["kept"], linewidth=0.6, markersize=2 if len(time) > 100 else 5)
    replaced = np.isin(series.verdict, (Verdict.OUTLIER, Verdict.FROZEN))
    axes.plot(time[replaced], series.raw[replaced], ".", color=COLOURS["replaced"], markersize=3.5)
    axes.set_xlim(time[0] - np.timedelta64(1, "h"), time[-1] + np.timedelta64(1, "h"))
    locator = matplotlib.dates.AutoDateLocator(tz=zone)  # type: ignore[no-untyped-call]
    axes.xaxis.set_major_locator(locator)
    labels = matplotlib.dates.ConciseDateFormatter(locator, zone, show_offset=False)  # type: ignore[no-untyped-call]
    axes.xaxis.set_major_formatter(labels)
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    image = io.BytesIO()
    figure.savefig(image, format="png")
    return base64.b64encode(image.getvalue()).decode()
