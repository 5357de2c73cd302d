"""Takes this worker's jobs off the queue, and commits each result with the job's removal."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import structlog

from tuyere_daemon import counters
from tuyere_daemon.context import Context, pause
from tuyere_daemon.jobs.child import Child, JobError
from tuyere_daemon.jobs.work import Retrained, run_advice, run_retraining
from tuyere_daemon.store import Store, jobs, registry, states
from tuyere_daemon.store.commit import queue_messages
from tuyere_daemon.store.database import ConflictError
from tuyere_daemon.store.records import Job, JobKind, Message
from tuyere_models.model import Model
from tuyere_plant.clock import utc_name

POLL_S = 2.0

log = structlog.get_logger()


def _save_advice(store: Store, job: Job, recommendation: bytes | None) -> str:
    with store.engine.begin() as connection:
        jobs.finish(connection, job)
        if recommendation is None:
            return "dropped, since the furnace's tags have changed"
        queue_messages(connection, store, [Message("recommendations", job.furnace, job.time, recommendation)])
    return "published"


def _save_retraining(store: Store, job: Job, result: Retrained) -> str:
    with store.engine.begin() as connection:
        jobs.finish(connection, job)
        if result.file:
            model, state = Model.from_bytes(result.file), registry.lock_furnace(connection, job.furnace)
            registry.add_model(connection, store, job.furnace, model, result.reason)
            if result.wins and not state.pinned and state.model_id == result.champion_id:
                registry.make_live(connection, state, model.id, result.reason)
                return f"{model.id} is live: {result.reason}"
    return f"the live model stays: {result.reason}"


class _Kind(NamedTuple):
    work: Callable[..., Any]
    save: Callable[[Store, Job, Any], str]
    timeout_s: float
    idle_polls: int
    """How long the child waits for another job before it gives its memory back."""


_KINDS = {
    "advice": _Kind(run_advice, _save_advice, 300, 30),
    "retraining": _Kind(run_retraining, _save_retraining, 3600, 5),
}


async def run_jobs(context: Context, kind: JobKind) -> None:
    child, idle = Child(), 0
    wake = context.advice_due if kind == "advice" else asyncio.Event()
    try:
        while True:
            if job := await context.write(_next_job, context, kind):
                idle = 0
                await _attempt(context, child, job)
                continue
            idle += 1
            if idle > _KINDS[kind].idle_polls:
                child.end()
            await pause(wake, POLL_S)
    finally:
        child.end()


def _next_job(context: Context, kind: JobKind) -> Job | None:
    if not jobs.any_due(context.store, kind):
        return None
    mine = [name for name, state in states.furnace_states(context.store).items() if context.holds(state)]
    return jobs.next_job(context.store, kind, mine)


async def _attempt(context: Context, child: Child, job: Job) -> None:
    kind, details = _KINDS[job.kind], {"job": job.kind, "furnace": job.furnace, "hour": utc_name(job.time)}
    try:
        result = await child.run(kind.timeout_s, kind.work, context.store.url, context.furnaces[job.furnace], job)
    except JobError as error:
        log.error("job failed, and will be tried again", **details, attempt=job.attempts + 1, exception=str(error))
        counters.JOBS.labels(job.kind, "failed").inc()
        await context.write(jobs.postpone, context.store, job, str(error).splitlines()[-1][:300])
        return
    with suppress(ConflictError):
        log.info("job done", **details, outcome=await context.write(kind.save, context.store, job, result))
        counters.JOBS.labels(job.kind, "done").inc()
        context.outbox_filled.set()
