"""Writes the dashboards: `python -m deploy.grafana.build`."""

from pathlib import Path

from grafana_foundation_sdk.builders import dashboard
from grafana_foundation_sdk.cog.builder import Builder
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models import common as styles
from grafana_foundation_sdk.models import dashboard as model

from deploy.grafana.panels import SOURCE, Words, banded, bars, figure, mappings, timeline, trend, word

FOLDER = Path(__file__).with_name("dashboards")
Panels = list[Builder[model.Panel]]

FEEDS = {
    "live": ("Live", "green"),
    "behind": ("Old data", "purple"),
    "ahead": ("Future data", "purple"),
    "stalled": ("Stale", "red"),
    "silent": ("Silent", "red"),
    "waiting": ("Waiting", "orange"),
}
STATES = {
    "running": ("Running", "green"),
    "reduced": ("Reduced blast", "yellow"),
    "restarting": ("Restarting", "yellow"),
    "stopped": ("Stopped", "red"),
    "no_data": ("No data", "red"),
}
STATUSES = {"good": ("Good", "green"), "degraded": ("Degraded", "orange"), "unavailable": ("Unavailable", "red")}
YES_NO = {"1": ("Yes", "green"), "0": ("No", "red")}


def own(metric: str, by: str = "furnace", **labels: str) -> str:
    """Of the chosen furnace, as one series whichever worker exports it."""
    matchers = "".join(f', {name}="{value}"' for name, value in labels.items())
    return f'max by ({by}) (tuyere_{metric}{{furnace="$furnace"{matchers}}})'


def coded(metric: str, label: str, words: Words, by: str = "furnace", every: bool = False) -> tuple[str, Words]:
    """Turns a set of 0-or-1 series into one whose value names the member that is 1."""
    chosen = "" if every else 'furnace="$furnace", '
    parts = (f'{code} * (tuyere_{metric}{{{chosen}{label}="{name}"}} == 1)' for code, name in enumerate(words, 1))
    return f"max by ({by}) ({' or '.join(parts)})", {str(code): shown for code, shown in enumerate(words.values(), 1)}


def furnace() -> Panels:
    state, state_words = coded("furnace_state", "state", STATES)
    status, status_words = coded("estimate_status", "status", STATUSES, by="target")
    gur = {
        "last measured": own("gur_measured_percent"),
        "next hour": own("gur_forecast_percent", horizon="1h"),
        **{end: own(f"gur_forecast_{end}_percent", horizon="1h") for end in ("upper", "lower")},
    }
    phosphorus = {
        "next hour": own("phosphorus_forecast_percent"),
        **{end: own(f"phosphorus_forecast_{end}_percent") for end in ("upper", "lower")},
    }
    statuses = figure("Status of the estimates", {"{{target}}": status}, span=8)
    return [
        word("Feed", *coded("feed_state", "state", FEEDS)),
        figure("Data age", {"age": own("data_age_seconds")}, "s", steps=[(None, "text"), (7200, "red")]),
        word("State", state, state_words),
        word(
            "Nightly advice", *coded("advice_verdict", "verdict", {"move": ("Move", "blue"), "hold": ("Hold", "text")})
        ),
        statuses.mappings(mappings(status_words)),
        figure("GUR measured", {"GUR": gur["last measured"]}, "percent", 1, span=6),
        figure("GUR forecast", {"+{{horizon}}": own("gur_forecast_percent", by="horizon")}, "percent", 1, span=12),
        figure("Phosphorus, next hour", {"P": phosphorus["next hour"]}, "percent", 3, span=6),
        banded(trend("GUR as published, with its 90 % interval", gur, "percent")),
        banded(trend("Phosphorus as published, with its 90 % interval", phosphorus, "percent").decimals(3)),
        timeline("State", {"state": state}, state_words),
        timeline("Status of the estimates", {"{{target}}": status}, status_words),
    ]


def quality() -> Panels:
    def by_target(metric: str, targets: str = ".+") -> dict[str, str]:
        return {"{{target}}": f'max by (target) (tuyere_forecast_{metric}{{furnace="$furnace", target=~"{targets}"}})'}

    drift = f"topk(10, abs({own('input_drift_sigmas', by='tag')}))"
    return [
        figure("Live model", {"{{model}}": own("model_info", by="model")}, span=8).text_mode(
            styles.BigValueTextMode.NAME
        ),
        figure("Outcomes in the last 168 hours", by_target("scored_estimates"), span=16),
        trend("Skill against persistence", by_target("skill_ratio"), "percentunit", mark=0),
        trend("Coverage of the 90 % interval", by_target("coverage_ratio"), "percentunit", mark=0.9),
        trend("GUR: mean absolute error, points", by_target("mean_absolute_error", "gur_.h")),
        trend("GUR: bias, points", by_target("bias", "gur_.h"), mark=0),
        trend("Phosphorus: mean absolute error, mass %", by_target("mean_absolute_error", "phosphorus"), span=6),
        trend("Phosphorus: bias, mass %", by_target("bias", "phosphorus"), mark=0, span=6),
        bars("Inputs furthest from training, in sigmas", {"{{tag}}": drift}, [(None, "blue"), (3, "orange")]),
    ]


def service() -> Panels:
    def hourly(counter: str, by: str) -> str:
        return f"sum by ({by}) (increase(tuyere_{counter}_total[1h]))"

    feed, feed_words = coded("feed_state", "state", FEEDS, every=True)
    batch = "histogram_quantile(0.99, sum by (le) (rate(tuyere_batch_duration_seconds_bucket[2h])))"
    ignored = {"late": "sum(increase(tuyere_late_readings_total[1h]))", "{{cause}}": hourly("ignored_values", "cause")}
    jobs = {"{{kind}} waiting": "sum by (kind) (tuyere_jobs_waiting)"}
    return [
        figure("Workers up", {"up": 'sum(up{job="tuyere"}) or vector(0)'}, steps=[(None, "red"), (1, "green")]),
        word("All ready", "min(tuyere_ready)", YES_NO),
        word("Store answers", "min(tuyere_store_up)", YES_NO),
        figure("Unsent messages", {"outbox": "max(tuyere_outbox_messages)"}),
        figure("Failing jobs", {"jobs": "sum(tuyere_jobs_failing)"}, steps=[(None, "text"), (1, "red")]),
        figure("Longest since advice", {"age": "max(tuyere_advice_age_seconds)"}, "s"),
        timeline("Feeds", {"{{furnace}}": feed}, feed_words).height(9),
        trend("Data age", {"{{furnace}}": "max by (furnace) (tuyere_data_age_seconds)"}, "s"),
        trend("Lag, messages", {"{{consumer}}": "sum by (consumer) (tuyere_consumer_lag_messages)"}, span=8),
        trend("Readings an hour", {"{{furnace}}": hourly("readings", "furnace")}, span=8),
        trend("Published and rejected, an hour", {"{{kind}}": hourly("published_messages", "kind")}, span=8),
        trend("Late readings and ignored values, an hour", ignored, span=8),
        trend("Jobs, an hour", {"{{kind}} {{outcome}}": hourly("jobs", "kind, outcome")} | jobs, span=8),
        trend("Batch time, 99th percentile", {"batch": batch}, "s", span=8),
        trend("Memory", {"{{instance}}": 'process_resident_memory_bytes{job="tuyere"}'}, "bytes"),
        trend("CPU cores", {"{{instance}}": 'rate(process_cpu_seconds_total{job="tuyere"}[$__rate_interval])'}),
    ]


def _dashboard(name: str, title: str, since: str, panels: Panels, *, of_furnace: bool) -> str:
    board = dashboard.Dashboard(f"Tuyere: {title}").uid(f"tuyere-{name}").tags(["tuyere"])
    board.refresh("30s").time(since, "now").tooltip(model.DashboardCursorSync.CROSSHAIR)
    board.link(
        dashboard.DashboardLink("Tuyere").type(model.DashboardLinkType.DASHBOARDS).tags(["tuyere"]).include_vars(True)
    )
    board.with_variable(dashboard.DatasourceVariable("datasource").label("Data source").type("prometheus"))
    if of_furnace:
        choices = dashboard.QueryVariable("furnace").label("Furnace").query("label_values(tuyere_feed_state, furnace)")
        board.with_variable(choices.datasource(SOURCE).refresh(model.VariableRefresh.ON_TIME_RANGE_CHANGED))
    for panel in panels:
        board.with_panel(panel)
    built = board.build()
    for number, placed in enumerate(built.panels or [], 1):
        placed.id_val = number
    return JSONEncoder(sort_keys=True, indent=1).encode(built) + "\n"


def dashboards() -> dict[str, str]:
    """JSON by file name."""
    return {
        "furnace.json": _dashboard("furnace", "furnace", "now-24h", furnace(), of_furnace=True),
        "quality.json": _dashboard("quality", "model quality", "now-14d", quality(), of_furnace=True),
        "service.json": _dashboard("service", "service health", "now-24h", service(), of_furnace=False),
    }


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for file_name, text in dashboards().items():
        (FOLDER / file_name).write_text(text, encoding="utf-8")
