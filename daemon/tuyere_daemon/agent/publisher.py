"""Sends committed messages to Kafka in order, and marks them sent once it has acknowledged them."""

import asyncio

from aiokafka import AIOKafkaProducer

from tuyere_daemon import counters
from tuyere_daemon.context import Context, pause
from tuyere_daemon.kafka.topics import DENIED, KAFKA_FAULTS, denial
from tuyere_daemon.store import outbox
from tuyere_daemon.store.records import Message

SEND_TIMEOUT_S = 20
POLL_S = 1.0
"""How soon a message that another process queued is noticed."""


class Publisher:
    def __init__(self, context: Context) -> None:
        self._context = context
        # Not idempotent: that producer hangs while the broker is down, and repeats are allowed for anyway.
        self._producer = AIOKafkaProducer(**context.cluster.client_options(), acks="all", request_timeout_ms=10_000)
        self._sending = asyncio.Lock()

    async def __aenter__(self) -> "Publisher":
        await self._producer.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.wait([asyncio.create_task(self._producer.stop())], timeout=1)

    async def run(self) -> None:
        while True:
            await self.drain()
            await pause(self._context.outbox_filled, POLL_S)

    async def drain(self) -> None:
        context = self._context
        async with self._sending:
            while messages := await context.write(outbox.unsent, context.store):
                try:
                    await asyncio.wait_for(self._send(list(messages.values())), SEND_TIMEOUT_S)
                except DENIED as error:
                    raise denial(error) from error
                except KAFKA_FAULTS as error:
                    context.health.failed("publisher", f"Kafka does not take messages ({type(error).__name__})")
                    await asyncio.sleep(POLL_S)
                    continue
                await context.write(outbox.mark_sent, context.store, list(messages))
                context.health.recovered("publisher")
                for message in messages.values():
                    counters.PUBLISHED.labels(message.kind).inc()
            context.health.recovered("publisher")

    async def _send(self, messages: list[Message]) -> None:
        topic = self._context.cluster.topic
        receipts = [
            await self._producer.send(topic(kind), payload, key=furnace.encode() if furnace else None)
            for kind, furnace, _, payload in messages
        ]
        await asyncio.gather(*receipts)
