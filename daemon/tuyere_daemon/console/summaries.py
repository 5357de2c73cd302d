"""What the API says of a furnace as it stands."""

from typing import Any

from msgspec import Raw, Struct

from tuyere_daemon.standing import Feed, Standing
from tuyere_daemon.store import Store, archive, jobs, registry
from tuyere_daemon.store.records import Report
from tuyere_plant.clock import rfc3339
from tuyere_plant.furnace import Tag


class Summary(Struct):
    id: str
    timezone: str
    feed: Feed
    newest_reading: str | None
    data_age_seconds: float | None
    silence_seconds: float | None
    prediction: Raw
    """The newest, however old: `feed` says whether it is current."""


class LiveModel(Struct):
    id: str
    pinned: bool
    span: dict[str, Any]


class Detail(Summary):
    last_hour: str | None
    tags: list[dict[str, Any]]
    advises: bool
    recommendation: Raw
    model: LiveModel | None
    quality: dict[str, dict[str, Any]]
    drift: dict[str, float | None]
    failing_jobs: list[str]


_NULL = b"null"


def summary(standing: Standing) -> Summary:
    furnace, newest = standing.furnace, standing.state.newest
    return Summary(
        id=furnace.id,
        timezone=furnace.zone.key,
        feed=standing.feed,
        newest_reading=None if newest is None else rfc3339(newest, furnace.zone),
        data_age_seconds=standing.data_age_s,
        silence_seconds=standing.silence_s,
        prediction=Raw(standing.latest.payload if standing.latest else _NULL),
    )


def detail(store: Store, standing: Standing) -> Detail:
    furnace, state, brief = standing.furnace, standing.state, summary(standing)
    report = archive.reports(store).get(furnace.id, Report({}, {}))
    nights = archive.messages(store, "recommendations", furnace.id, last=1)
    live = next((entry for entry in registry.entries(store, furnace.id) if entry.id == state.model_id), None)
    return Detail(
        **{name: getattr(brief, name) for name in Summary.__struct_fields__},
        last_hour=None if state.last_hour is None else rfc3339(state.last_hour, furnace.zone),
        tags=[_described(tag) for tag in furnace.tags],
        advises=furnace.advice.enabled,
        recommendation=Raw(nights[0] if nights else _NULL),
        model=LiveModel(live.id, state.pinned, live.card["span"]) if live else None,
        quality=report.quality,
        drift=report.drift,
        failing_jobs=sorted({job.kind for job in jobs.waiting(store) if job.furnace == furnace.id and job.error}),
    )


def _described(tag: Tag) -> dict[str, Any]:
    return {
        "name": tag.name,
        "label": tag.label,
        "role": tag.role,
        "signal": tag.signal.name if tag.signal else None,
        "unit": tag.own_unit,
        "standard_unit": tag.standard_unit,
    }
