"""The kinds of panel that Tuyere's dashboards use, made with Grafana's Foundation SDK."""

from collections.abc import Mapping

from grafana_foundation_sdk.builders import bargauge, common, dashboard, prometheus, stat, statetimeline, timeseries
from grafana_foundation_sdk.models import common as styles
from grafana_foundation_sdk.models import dashboard as model

SOURCE = model.DataSourceRef(type_val="prometheus", uid="${datasource}")
Queries = Mapping[str, str]
"""PromQL by legend."""
Words = Mapping[str, tuple[str, str]]
"""A word and a colour for each value."""
Steps = list[tuple[float | None, str]]
"""The colour from each value up."""


def _queries(queries: Queries, *, now: bool = False) -> list[prometheus.Dataquery]:
    """A panel of the present asks for this instant only. Over a range it would show the last value before a silence."""
    made = [prometheus.Dataquery().expr(query).legend_format(legend) for legend, query in queries.items()]
    return [
        (query.instant() if now else query.range()).datasource(SOURCE).ref_id(chr(ord("A") + place))
        for place, query in enumerate(made)
    ]


def _thresholds(steps: Steps) -> dashboard.ThresholdsConfig:
    return dashboard.ThresholdsConfig().mode(model.ThresholdsMode.ABSOLUTE).steps([model.Threshold(*s) for s in steps])


def mappings(words: Words) -> list[model.ValueMapping]:
    return [model.ValueMap({value: model.ValueMappingResult(*shown) for value, shown in words.items()})]


def figure(
    title: str, queries: Queries, unit: str = "none", decimals: int = 0, steps: Steps | None = None, span: int = 4
) -> stat.Panel:
    return (
        stat.Panel()
        .title(title)
        .datasource(SOURCE)
        .targets(_queries(queries, now=True))
        .unit(unit)
        .decimals(decimals)
        .no_value("No current value")
        .thresholds(_thresholds(steps or [(None, "text")]))
        .reduce_options(common.ReduceDataOptions().calcs(["last"]))
        .graph_mode(styles.BigValueGraphMode.NONE)
        .span(span)
        .height(4)
    )


def word(title: str, query: str, words: Words, span: int = 4) -> stat.Panel:
    return figure(title, {title: query}, span=span).mappings(mappings(words))


def trend(
    title: str, queries: Queries, unit: str = "none", mark: float | None = None, span: int = 12
) -> timeseries.Panel:
    panel = (
        timeseries.Panel()
        .title(title)
        .datasource(SOURCE)
        .targets(_queries(queries))
        .unit(unit)
        .line_interpolation(styles.LineInterpolation.STEP_AFTER)
        .span_nulls(False)
        .legend(common.VizLegendOptions().show_legend(True))
        .tooltip(common.VizTooltipOptions().mode(styles.TooltipDisplayMode.MULTI))
        .span(span)
        .height(9)
    )
    if mark is not None:
        dashed = common.GraphThresholdsStyleConfig().mode(styles.GraphTresholdsStyleMode.DASHED)
        panel.thresholds(_thresholds([(None, "transparent"), (mark, "text")])).thresholds_style(dashed)
    return panel


def banded(panel: timeseries.Panel) -> timeseries.Panel:
    """Fills between the series named `upper` and `lower`."""
    blue = model.DynamicConfigValue("color", model.FieldColor(model.FieldColorModeId.FIXED, "blue"))
    edge = [blue, model.DynamicConfigValue("custom.lineWidth", 0)]
    fill = [model.DynamicConfigValue("custom.fillBelowTo", "lower"), model.DynamicConfigValue("custom.fillOpacity", 15)]
    return panel.override_by_name("upper", edge + fill).override_by_name("lower", edge)


def timeline(title: str, queries: Queries, words: Words) -> statetimeline.Panel:
    return (
        statetimeline.Panel()
        .title(title)
        .datasource(SOURCE)
        .targets(_queries(queries))
        .mappings(mappings(words))
        .color_scheme(dashboard.FieldColor().mode(model.FieldColorModeId.FIXED).fixed_color("text"))
        .legend(common.VizLegendOptions().show_legend(False))
        .span(12)
        .height(7)
    )


def bars(title: str, queries: Queries, steps: Steps) -> bargauge.Panel:
    return (
        bargauge.Panel()
        .title(title)
        .datasource(SOURCE)
        .targets(_queries(queries, now=True))
        .thresholds(_thresholds(steps))
        .reduce_options(common.ReduceDataOptions().calcs(["last"]))
        .orientation(styles.VizOrientation.HORIZONTAL)
        .min(0)
        .decimals(1)
        .span(12)
        .height(9)
    )
