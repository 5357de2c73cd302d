"""Sends history to Kafka as the plant would have: in arrival order, paced or at full speed."""

import asyncio
import heapq
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any

from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError

from tuyere_plant.clock import SECOND
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace
from tuyere_plant.native import encode_readings
from tuyere_plant.readings import Readings
from tuyere_simulator.disorder import Disorder, Message

Progress = Callable[[str, float], None]
IN_FLIGHT = 2000
ACKNOWLEDGEMENT_SECONDS = 60.0
"""An idempotent producer retries for ever, so a broker that stays away must be noticed here."""


async def replay(
    furnace: Furnace,
    readings: Readings,
    client_options: dict[str, Any],
    topic: str,
    speed: float | None,
    progress: Progress,
) -> None:
    """`speed` is furnace time over wall time; None does not wait. Returns when the broker has every message."""
    await replay_together([(furnace, readings)], client_options, topic, speed, progress, Disorder())


async def replay_together(
    histories: Sequence[tuple[Furnace, Readings]],
    client_options: dict[str, Any],
    topic: str,
    speed: float | None,
    progress: Progress,
    disorder: Disorder,
    paced_from: int | None = None,
) -> int:
    """Several furnaces on one clock. Returns how many messages the broker acknowledged.

    The clock starts at `paced_from`, or else at the first arrival. Anything earlier is sent at once.
    """
    merged = heapq.merge(*(_messages(*history) for history in histories), key=attrgetter("arrival"))
    counted = _reporting(merged, sum(len(readings) for _, readings in histories), progress)
    producer = AIOKafkaProducer(**client_options, enable_idempotence=True, linger_ms=5, max_batch_size=256 * 1024)
    try:
        await asyncio.wait_for(producer.start(), ACKNOWLEDGEMENT_SECONDS)
        return await _send(producer, topic, disorder.apply(counted), speed, paced_from)
    except (KafkaError, TimeoutError) as error:
        cause = str(error) or f"no answer in {ACKNOWLEDGEMENT_SECONDS:g} s"
        raise InputError(f"could not send to {topic} at {client_options['bootstrap_servers']}: {cause}") from error
    finally:
        # Stopping flushes first, which never ends while the broker is away.
        await asyncio.wait([asyncio.ensure_future(producer.stop())], timeout=2)


def _messages(furnace: Furnace, readings: Readings) -> Iterator[Message]:
    key = furnace.id.encode()
    for arrival, payload in zip(readings.arrival.tolist(), encode_readings(furnace, readings), strict=True):
        yield Message(arrival, key, payload)


def _reporting(messages: Iterable[Message], total: int, progress: Progress) -> Iterator[Message]:
    every = max(1, total // 1000)
    for done, message in enumerate(messages, 1):
        yield message
        if done % every == 0 or done == total:
            progress("Replaying", done / total)


async def _send(
    producer: AIOKafkaProducer, topic: str, messages: Iterable[Message], speed: float | None, first: int | None
) -> int:
    clock = asyncio.get_running_loop().time
    began, sent = clock(), 0
    pending: deque[asyncio.Future[object]] = deque()
    for message in messages:
        first = message.arrival if first is None else first
        due = began + (message.arrival - first) / SECOND / speed if speed else began
        if due > clock() or len(pending) >= IN_FLIGHT:
            await _acknowledged(pending)
            await asyncio.sleep(due - clock())
        pending.append(await producer.send(topic, message.payload, message.key))
        sent += 1
    await _acknowledged(pending)
    return sent


async def _acknowledged(pending: deque[asyncio.Future[object]]) -> None:
    async with asyncio.timeout(ACKNOWLEDGEMENT_SECONDS):
        while pending:
            await pending.popleft()
