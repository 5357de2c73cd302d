"""Prometheus gauges, read from the store at each scrape. A figure that is unknown or has expired has no sample."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version
from typing import NamedTuple, get_args

import msgspec
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily

from tuyere_daemon.context import Context
from tuyere_daemon.reader import Reader, StoreUnavailableError
from tuyere_daemon.standing import Feed, Standing, estimates, standings
from tuyere_daemon.store import archive, jobs, outbox
from tuyere_daemon.store.headlines import Headline, headlines
from tuyere_daemon.store.records import Job, JobKind, Report
from tuyere_models.advice.recommendation import Recommendation
from tuyere_models.prediction import Estimate, Prediction, StateName, Status
from tuyere_models.sensor import UNTRAINED
from tuyere_plant.clock import SECOND

STORE_TIMEOUT_S = 3.0
_VERSION = version("tuyere")

GAUGES = {
    "gur_measured_percent": "GUR of the last closed hour.",
    "gur_forecast_percent": "GUR forecast, by horizon.",
    "gur_forecast_lower_percent": "Lower end of the GUR forecast's 90 % interval.",
    "gur_forecast_upper_percent": "Upper end of the GUR forecast's 90 % interval.",
    "phosphorus_forecast_percent": "Hot-metal phosphorus of the next hour, in mass per cent.",
    "phosphorus_forecast_lower_percent": "Lower end of the phosphorus forecast's 90 % interval.",
    "phosphorus_forecast_upper_percent": "Upper end of the phosphorus forecast's 90 % interval.",
    "lab_forecast": "Forecast of another lab tag, in its standard unit.",
    "lab_forecast_lower": "Lower end of the lab forecast's 90 % interval.",
    "lab_forecast_upper": "Upper end of the lab forecast's 90 % interval.",
    "estimate_status": "1 for the status of each estimate.",
    "furnace_state": "1 for the furnace's operating state.",
    "feed_state": "1 for the state of the furnace's feed. Only figures of a live one are current.",
    "data_age_seconds": "From the stamp of the newest process reading to now.",
    "silence_seconds": "Since the furnace's last message arrived.",
    "prediction_timestamp_seconds": "The hour of the newest prediction.",
    "advice_timestamp_seconds": "The hour of the newest nightly advice.",
    "advice_age_seconds": "Furnace time since the last nightly advice, or since the first prediction.",
    "advice_verdict": "1 for the verdict of the newest nightly advice.",
    "model_info": "The live model.",
    "forecast_mean_absolute_error": "Over the last 168 hours, in the target's unit.",
    "forecast_bias": "Mean of estimate less measurement over the last 168 hours, in the target's unit.",
    "forecast_coverage_ratio": "Share of the last 168 hours' measurements inside the 90 % interval.",
    "forecast_skill_ratio": "One less the ratio of the error to persistence's, over the last 168 hours.",
    "forecast_scored_estimates": "How many estimates of the last 168 hours have met their measurement.",
    "input_drift_sigmas": "A tag's level over about a day, in standard deviations from its training mean.",
    "jobs_waiting": "Nightly advice and retraining jobs in the queue.",
    "jobs_failing": "Queued jobs that have failed, and will be tried again.",
    "consumer_lag_messages": "Messages that this worker has yet to read.",
    "outbox_messages": "Messages that Kafka has yet to acknowledge, of all workers.",
    "store_up": "Whether this scrape could read the store.",
    "ready": "What /readyz answers.",
    "healthy": "What /healthz answers.",
    "build_info": "The release.",
}
_QUALITY = {
    "mae": "forecast_mean_absolute_error",
    "bias": "forecast_bias",
    "coverage": "forecast_coverage_ratio",
    "skill": "forecast_skill_ratio",
    "count": "forecast_scored_estimates",
}


class Sample(NamedTuple):
    name: str
    value: float | None
    labels: dict[str, str] = {}  # noqa: RUF012 - never changed


class Metrics:
    def __init__(self, context: Context) -> None:
        self._context, self._read = context, Reader(1, STORE_TIMEOUT_S)

    async def scrape(self) -> bytes:
        try:
            stored = await self._read(lambda: _exposition(self._stored()))
        except StoreUnavailableError:
            stored = _exposition([Sample("store_up", 0)])
        return generate_latest() + _exposition(self._of_worker()) + stored

    def _of_worker(self) -> Iterator[Sample]:
        health = self._context.health
        yield Sample("build_info", 1, {"version": _VERSION})
        yield Sample("ready", not health.unready())
        yield Sample("healthy", not health.unhealthy())
        for consumer, lag in health.lags.items():
            yield Sample("consumer_lag_messages", lag, {"consumer": consumer})

    def _stored(self) -> Iterator[Sample]:
        store = self._context.store
        yield Sample("store_up", 1)
        yield Sample("outbox_messages", outbox.unsent_count(store))
        reports, queued = archive.reports(store), jobs.waiting(store)
        nights, firsts = headlines(store, "recommendations"), headlines(store, "predictions", oldest=True)
        for name, standing in standings(store, self._context.furnaces).items():
            if not self._context.holds(standing.state):
                continue
            samples = [*_feed(standing), *_advice(standing, nights.get(name), firsts.get(name)), *_jobs(name, queued)]
            if not standing.expired and (prediction := standing.prediction):
                samples += [*_prediction(prediction), *_report(reports.get(name, Report({}, {})))]
            yield from (sample._replace(labels={"furnace": name} | sample.labels) for sample in samples)


def _one_of(name: str, label: str, choices: Iterable[str], chosen: str, **labels: str) -> Iterator[Sample]:
    return (Sample(name, choice == chosen, labels | {label: choice}) for choice in choices)


def _feed(standing: Standing) -> Iterator[Sample]:
    yield from _one_of("feed_state", "state", get_args(Feed), standing.feed)
    yield Sample("data_age_seconds", standing.data_age_s)
    yield Sample("silence_seconds", standing.silence_s)
    yield Sample("prediction_timestamp_seconds", standing.latest.time / SECOND if standing.latest else None)
    yield Sample("model_info", 1, {"model": standing.state.model_id or UNTRAINED})


def _advice(standing: Standing, night: Headline | None, first: Headline | None) -> Iterator[Sample]:
    if not standing.furnace.advice.enabled:
        return
    if standing.latest and (since := night or first):
        yield Sample("advice_age_seconds", (standing.latest.time - since.time) / SECOND)
    if night:
        yield Sample("advice_timestamp_seconds", night.time / SECOND)
    if night and not standing.expired:
        verdict = msgspec.json.decode(night.payload, type=Recommendation).verdict
        yield from _one_of("advice_verdict", "verdict", ("move", "hold"), verdict)


def _jobs(furnace: str, queued: list[Job]) -> Iterator[Sample]:
    for kind in get_args(JobKind):
        mine = [job for job in queued if (job.furnace, job.kind) == (furnace, kind)]
        yield Sample("jobs_waiting", len(mine), {"kind": kind})
        yield Sample("jobs_failing", sum(job.error is not None for job in mine), {"kind": kind})


def _prediction(prediction: Prediction) -> Iterator[Sample]:
    yield from _one_of("furnace_state", "state", get_args(StateName), prediction.state)
    yield Sample("gur_measured_percent", prediction.measured.gur)
    for target, estimate in estimates(prediction).items():
        yield from _one_of("estimate_status", "status", get_args(Status), estimate.status, target=target)
        if target in prediction.lab:
            yield from _interval("lab_forecast", "", estimate, tag=target)
        elif target == "phosphorus":
            yield from _interval("phosphorus_forecast", "_percent", estimate)
        else:
            yield from _interval("gur_forecast", "_percent", estimate, horizon=target.removeprefix("gur_"))


def _interval(name: str, unit: str, estimate: Estimate, **labels: str) -> Iterator[Sample]:
    for part, value in (("", estimate.value), ("_lower", estimate.lower), ("_upper", estimate.upper)):
        yield Sample(name + part + unit, value, labels)


def _report(report: Report) -> Iterator[Sample]:
    for target, figures in report.quality.items():
        yield from (Sample(name, figures.get(key), {"target": target}) for key, name in _QUALITY.items())
    yield from (Sample("input_drift_sigmas", sigmas, {"tag": tag}) for tag, sigmas in report.drift.items())


class _Families(dict[str, GaugeMetricFamily]):
    def collect(self) -> Iterable[GaugeMetricFamily]:
        return self.values()


def _exposition(samples: Iterable[Sample]) -> bytes:
    families = _Families()
    for name, value, labels in samples:
        if value is not None:
            if name not in families:
                families[name] = GaugeMetricFamily(f"tuyere_{name}", GAUGES[name])
            families[name].add_sample(f"tuyere_{name}", labels, float(value))
    return generate_latest(families)
