"""The queue of nightly advice and retraining. A job leaves it in the transaction that saves its result."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, func, select

from tuyere_daemon.store import schema
from tuyere_daemon.store.database import ConflictError, Store, wall_time
from tuyere_daemon.store.records import Job, JobKind
from tuyere_plant.clock import HOUR, SECOND

FIRST_RETRY, LONGEST_RETRY = 5 * SECOND, HOUR

_jobs = schema.jobs.c


def _is(job: Job) -> ColumnElement[bool]:
    return (_jobs.furnace == job.furnace) & (_jobs.kind == job.kind) & (_jobs.time == job.time)


def next_job(store: Store, kind: JobKind, furnaces: Collection[str]) -> Job | None:
    """Nights run oldest first. Of a furnace's retrainings only the newest matters."""
    other = schema.jobs.alias()
    same_queue = (other.c.furnace == _jobs.furnace) & (other.c.kind == kind)
    query = select(schema.jobs).where(_jobs.kind == kind, _jobs.furnace.in_(furnaces), _jobs.not_before <= wall_time())
    if kind == "retraining":
        query = query.where(_jobs.time == select(func.max(other.c.time)).where(same_queue).scalar_subquery())
    with store.engine.connect() as connection:
        row = connection.execute(query.order_by(_jobs.time).limit(1)).first()
    return Job(*row) if row else None


def finish(connection: Connection, job: Job) -> None:
    """Raises ConflictError if another worker has finished it."""
    if connection.execute(schema.jobs.delete().where(_is(job))).rowcount != 1:
        raise ConflictError
    if job.kind == "retraining":
        superseded = (_jobs.furnace == job.furnace) & (_jobs.kind == job.kind) & (_jobs.time < job.time)
        connection.execute(schema.jobs.delete().where(superseded))


def postpone(store: Store, job: Job, error: str) -> None:
    wait = min(FIRST_RETRY * 4 ** min(job.attempts, 10), LONGEST_RETRY)
    retry = schema.jobs.update().values(attempts=job.attempts + 1, not_before=wall_time() + wait, error=error)
    with store.engine.begin() as connection:
        connection.execute(retry.where(_is(job)))


def waiting(store: Store) -> list[Job]:
    """Every queued job, without its inputs. Those with an `error` have failed and will be tried again."""
    with store.engine.connect() as connection:
        return [Job(*row) for row in connection.execute(select(*(_jobs[name] for name in Job._fields[:-1])))]


def any_due(store: Store, kind: JobKind) -> bool:
    query = select(_jobs.time).where(_jobs.kind == kind, _jobs.not_before <= wall_time()).limit(1)
    with store.engine.connect() as connection:
        return connection.scalar(query) is not None
