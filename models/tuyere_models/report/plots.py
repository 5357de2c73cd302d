"""The report's figures, each as a PNG data address."""

import base64
import io
from collections.abc import Sequence
from datetime import tzinfo

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure

from tuyere_models.scoring import Series
from tuyere_plant.arrays import Floats, Ints
from tuyere_plant.clock import HOUR

SENSOR, BASELINE, MEASURED, PAPER = "#1f6fb2", "#c9772b", "#222222", "#8a8f98"
DETAIL_HOURS = 7 * 24
ROLLING_HOURS = 7 * 24
VIOLINS = ("raw", "box plot", "3-sigma", "Tuyere")
_WIDTH = 11
_TICKS = ["%Y", "%b %Y", "%d %b", "%d %b %H:%M", "%H:%M", "%H:%M"]


def forecast_plot(series: Series, ends: Ints, zone: tzinfo) -> str:
    """The whole period, and its last scored week."""
    figure = Figure((_WIDTH, 4.8), layout="constrained")
    times = ends + series.ahead * HOUR
    stop = np.flatnonzero(~np.isnan(series.actual))[-1] + 1
    views = (("Whole period", slice(None), 1.5), ("Last week", slice(max(0, stop - DETAIL_HOURS), stop), 4))
    for index, (title, rows, dot) in enumerate(views, 1):
        axes = _panel(figure, (2, 1, index), title, series.unit)
        when = _dates(axes, times[rows], zone)
        band = (series.lower[rows], series.upper[rows])
        axes.fill_between(when, *band, color=SENSOR, alpha=0.22, linewidth=0, label="90 % interval")
        axes.plot(when, series.value[rows], color=SENSOR, linewidth=dot / 3, label="Tuyere")
        axes.plot(when, series.actual[rows], ".", color=MEASURED, markersize=dot, label="measured")
        _frame_the_bulk(axes, np.concatenate([series.actual[rows], *band]))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper right", ncols=3, frameon=False)
    return _address(figure)


def error_plot(series: Series, ends: Ints, zone: tzinfo) -> str:
    """The errors' distribution, their size through time, and how well the intervals hold them."""
    figure = Figure((_WIDTH, 5.2), layout="constrained")
    ours, theirs = series.value - series.actual, series.last - series.actual
    answered = ~np.isnan(ours)
    reach = float(np.nanquantile(np.abs(theirs), 0.99)) or 1.0
    spread = _panel(figure, (2, 2, 1), f"Error: estimate less measured, {series.unit}".rstrip(", "), "hours")
    through_time = _panel(figure, (2, 2, 2), "Mean absolute error over the past week", series.unit)
    when = _dates(through_time, ends, zone)
    for name, errors, colour in (("persistence", theirs, BASELINE), ("Tuyere", ours, SENSOR)):
        spread.hist(errors[answered], bins=41, range=(-reach, reach), histtype="step", color=colour, label=name)
        through_time.plot(when, _rolling(np.where(answered, np.abs(errors), np.nan)), color=colour)
    spread.legend(frameon=False)
    through_time.set_ylim(bottom=0)

    held = np.where(answered, 100.0 * ((series.lower <= series.actual) & (series.actual <= series.upper)), np.nan)
    by_width = _panel(figure, (2, 2, 3), "Coverage by interval width, narrowest fifth first", "% inside")
    fifths = np.array_split(held[answered][np.argsort((series.upper - series.lower)[answered])], 5)
    by_width.plot(range(1, 6), [fifth.mean() if len(fifth) else np.nan for fifth in fifths], "o-", color=SENSOR)
    by_width.set_xticks(range(1, 6))
    coverage = _panel(figure, (2, 2, 4), "Coverage over the past week", "% inside")
    coverage.plot(_dates(coverage, ends, zone), _rolling(held), color=SENSOR)
    for axes in (by_width, coverage):
        axes.axhline(90, color=MEASURED, linestyle=":", linewidth=1)
        axes.set_ylim(min(75, axes.get_ylim()[0]), 101)
    return _address(figure)


def violin_plot(versions: Sequence[Floats], unit: str) -> str:
    """One tag's hourly values, in the order of `VIOLINS`."""
    figure = Figure((2.7, 2), layout="constrained")
    axes = _panel(figure, (1, 1, 1), "", unit)
    edges = np.histogram_bin_edges(versions[0][~np.isnan(versions[0])], 80)
    for position, (values, colour) in enumerate(zip(versions, (BASELINE, PAPER, PAPER, SENSOR), strict=True)):
        known = values[~np.isnan(values)]
        if len(known):
            # A histogram's outline shows the shape at a fraction of a kernel estimate's cost.
            width = np.convolve(np.histogram(known, edges)[0], (1, 4, 6, 4, 1), "same")
            width = 0.42 * width / max(1, width.max()) * (known.min() < known.max())
            axes.fill_betweenx((edges[1:] + edges[:-1]) / 2, position - width, position + width, color=colour, lw=0)
            axes.vlines(position, known.min(), known.max(), color=MEASURED, linewidth=0.6)
            axes.plot(position, np.median(known), "_", color=MEASURED)
    axes.set_xticks(range(len(VIOLINS)), VIOLINS)
    return _address(figure)


def _panel(figure: Figure, place: tuple[int, int, int], title: str, unit: str) -> Axes:
    axes = figure.add_subplot(*place)
    axes.set_title(title, loc="left", fontsize=10, parse_math=False)
    axes.set_ylabel(unit, fontsize=9, parse_math=False)
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _dates(axes: Axes, times: Ints, zone: tzinfo) -> Floats:
    """Gives the axes a local calendar, and returns the times as its day numbers."""
    locator = AutoDateLocator(tz=zone, minticks=3, maxticks=8)  # type: ignore[no-untyped-call]
    axes.xaxis.set_major_locator(locator)
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator, zone, _TICKS, _TICKS, show_offset=False))  # type: ignore[no-untyped-call]
    days = times / (24 * HOUR)
    axes.set_xlim(days[0] - 1 / 24, days[-1] + 1 / 24)
    return days


def _frame_the_bulk(axes: Axes, values: Floats) -> None:
    """Keeps one mistyped assay from flattening the plot."""
    low, high = np.nanquantile(values, (0.005, 0.995))
    bottom, top = axes.get_ylim()
    if high > low:
        axes.set_ylim(max(bottom, low - (high - low) / 2), min(top, high + (high - low) / 2))


def _rolling(values: Floats) -> Floats:
    known, window = ~np.isnan(values), np.ones(ROLLING_HOURS)
    totals, counts = (np.convolve(part, window)[: len(values)] for part in (np.where(known, values, 0), known))
    lately = np.convolve(known, np.ones(6))[: len(values)] > 0  # else the line runs on through a stop
    return totals / np.where(lately & (counts >= 24), counts, np.nan)


def _address(figure: Figure) -> str:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=130, metadata={"Software": None})
    return "data:image/png;base64," + base64.b64encode(image.getvalue()).decode()
