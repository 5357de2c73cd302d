"""`tuyere run`: starts the daemon's parts, and ends them together."""

import asyncio
import signal
from collections.abc import Coroutine, Mapping
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from typing import Any

import structlog

from tuyere_daemon.agent.app import run_agent
from tuyere_daemon.agent.publisher import Publisher
from tuyere_daemon.agent.watch import Watch
from tuyere_daemon.context import Context
from tuyere_daemon.health import Health
from tuyere_daemon.jobs.runner import run_jobs
from tuyere_daemon.kafka.cluster import Cluster
from tuyere_daemon.kafka.log_audit import LogAudit
from tuyere_daemon.kafka.topics import DENIED, KAFKA_FAULTS, UnreachableError, denial, ensure_topics
from tuyere_daemon.relay import run_relay
from tuyere_daemon.sensors import Sensors, live_model, warm_up
from tuyere_daemon.store import Store, retention, states
from tuyere_daemon.web import serve_http
from tuyere_daemon.writer import Writer
from tuyere_plant.clock import DAY
from tuyere_plant.connectors.routing import sources
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace

RETRY_S = 2.0
LAST_SEND_S = 5.0
PRUNE_EVERY_S = 3600.0

log = structlog.get_logger()


@dataclass(frozen=True)
class Settings:
    group: str
    listen: str
    patience_s: float
    keep_days: int | None


def check_store(store: Store, furnaces: Mapping[str, Furnace], cluster: Cluster) -> None:
    topic = cluster.topic("readings")
    sources(furnaces, topic)
    for other in {position.topic for position in states.positions(store)}:
        if (
            other.endswith(".readings")
            and other != topic
            and not any(other in f.source.topics for f in furnaces.values())
        ):
            raise InputError(f"{store.name} is fed from {other}, not {topic}; give a trial its own --store")
    states.register(store, furnaces)
    for name, state in states.furnace_states(store).items():
        if name in furnaces:
            live_model(store, furnaces[name], state)


async def serve(furnaces: Mapping[str, Furnace], cluster: Cluster, store: Store, settings: Settings) -> None:
    """Returns on SIGTERM or SIGINT. Raises if any part fails."""
    health = Health(settings.patience_s)
    health.starting("kafka")
    context = Context(furnaces, cluster, store, Sensors(store, furnaces), health, Writer(health))
    running = asyncio.create_task(_run(context, settings))
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, lambda: running.cancelling() or running.cancel())
    try:
        with suppress(asyncio.CancelledError):
            await running
    except DENIED as error:
        raise denial(error) from error
    log.info("stopped")


async def _run(context: Context, settings: Settings) -> None:
    async with serve_http(context, settings.listen) as url, AsyncExitStack() as clients:
        log.info("listening", url=url, furnaces=len(context.furnaces), store=context.store.name)
        warming = context.write(warm_up, next(iter(context.furnaces.values())))
        audit, publisher = await _connect(context, clients)
        watch = Watch(context, audit)
        parts = [
            run_agent(context.cluster, settings.group, watch.feed),
            watch.run(),
            publisher.run(),
            run_jobs(context, "advice"),
            run_jobs(context, "retraining"),
            warming,
        ]
        if sources(context.furnaces, context.cluster.topic("readings")):
            parts.append(run_relay(context.cluster, settings.group, context.furnaces, context.store, context.health))
        if settings.keep_days:
            parts.append(_prune(context, settings.keep_days * DAY))
        try:
            await _together(parts)
        except asyncio.CancelledError:
            with suppress(TimeoutError):  # what is left stays in the store for the next start
                await asyncio.wait_for(publisher.drain(), LAST_SEND_S)
            raise


async def _connect(context: Context, clients: AsyncExitStack) -> tuple[LogAudit, Publisher]:
    while True:
        try:
            await ensure_topics(context.cluster)
            audit = await clients.enter_async_context(LogAudit(context.cluster))
            return audit, await clients.enter_async_context(Publisher(context))
        except (UnreachableError, *KAFKA_FAULTS) as error:
            context.health.failed("kafka", str(error))
            await asyncio.sleep(RETRY_S)


async def _together(parts: list[Coroutine[Any, Any, None]]) -> None:
    try:
        async with asyncio.TaskGroup() as group:
            for part in parts:
                group.create_task(part)
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


async def _prune(context: Context, keep: int) -> None:
    while True:
        await context.write(retention.prune_rejections, context.store, keep)
        for state in (await context.write(states.furnace_states, context.store)).values():
            if state.id in context.furnaces:
                await context.write(retention.prune_furnace, context.store, state, keep)
        await asyncio.sleep(PRUNE_EVERY_S)
