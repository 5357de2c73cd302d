"""The Faust app, embedded: no web server, producer, tables or files of its own."""

import asyncio
import tempfile
from typing import Any

import faust
from faust.app import base

from tuyere_daemon.agent.feed import Feed
from tuyere_daemon.agent.transport import StoreDrivenConsumer
from tuyere_daemon.kafka.cluster import Cluster

STOP_TIMEOUT_S = 5


class _App(faust.App):
    class BootStrategy(base.BootStrategy):
        enable_kafka_producer = False
        enable_web = False

    async def on_first_start(self) -> None:
        """Faust would make folders for its tables here."""

    def _new_consumer(self) -> StoreDrivenConsumer:
        return StoreDrivenConsumer(
            self.transport,
            callback=self.topics.on_message,
            on_partitions_revoked=self._on_partitions_revoked,
            on_partitions_assigned=self._on_partitions_assigned,
            beacon=self.beacon,
            loop=self.loop,
        )


async def run_agent(cluster: Cluster, group: str, feed: Feed) -> None:
    """Runs until cancelled. Raises if the agent or any part of Faust fails; Faust itself would move on."""
    app = _App(
        group,
        broker=[f"kafka://{broker.strip()}" for broker in cluster.brokers.split(",")],
        datadir=tempfile.gettempdir(),
        loop=asyncio.get_running_loop(),
        topic_allow_declare=False,
        topic_disable_leader=True,
        stream_buffer_maxsize=1,
        stream_recovery_delay=0,
        stream_wait_empty=False,
        web_enabled=False,
    )
    consumer = app.consumer
    assert isinstance(consumer, StoreDrivenConsumer)
    consumer.cluster, consumer.on_assigned = cluster, feed.assigned
    feed.consumer = consumer
    readings = app.topic(cluster.topic("readings"), key_serializer="raw", value_serializer="raw", acks=False)
    failure: asyncio.Future[None] = asyncio.Future()

    @app.agent(readings)
    async def soft_sensor(stream: Any) -> None:
        try:
            async for event in stream.noack().events():
                await feed.take(event.message.value)
        except Exception as error:  # noqa: BLE001 - it ends the process, below
            failure.set_exception(error)
            await asyncio.Event().wait()

    async def serve() -> None:
        await app.start()
        await app.wait_until_stopped()

    serving = asyncio.create_task(serve())
    try:
        while not (serving.done() or failure.done() or app.crashed):
            await consumer.raise_failure()
            await asyncio.wait([serving, failure], timeout=0.5, return_when=asyncio.FIRST_COMPLETED)
        for task in (failure, serving):
            if task.done():
                task.result()
        raise app.crash_reason or RuntimeError("the Faust app stopped")
    finally:
        await asyncio.wait([asyncio.create_task(app.stop())], timeout=STOP_TIMEOUT_S)
