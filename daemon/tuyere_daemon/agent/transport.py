"""Faust's aiokafka consumer, changed as a store-driven agent needs.

It reads committed records only. It seeks to the store's offsets, never the group's. It hands the agent a whole fetch as
one event, since Faust spends half a millisecond on each. And every span of records says where it starts, so that
anything Faust drops in a rebalance shows as a gap and is fetched again.
"""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import replace
from itertools import count
from time import monotonic
from typing import Any, NamedTuple, cast

import aiokafka
from aiokafka import ConsumerRecord, TopicPartition
from aiokafka.errors import KafkaError
from faust.transport.drivers import aiokafka as driver
from faust.types import TP

from tuyere_daemon.kafka.cluster import Cluster
from tuyere_daemon.kafka.topics import DENIED

RECORDS_AT_ONCE = 2000
SESSION_TIMEOUT_MS = 6000
"""The shortest that brokers allow by default. A restart after a crash waits this long for its partitions."""
FETCH_WAIT_MS = 50
"""A fetch leaves out the partitions that have just delivered, and they are not asked again until it returns."""


class Span(NamedTuple):
    """All that a partition holds from `start` up to `end`. Offsets without a record were aborted, compacted or lost."""

    partition: int
    seek: int
    """The number of the seek that it follows."""
    start: int
    end: int
    pause_s: float
    """The time since the span before."""
    records: list[ConsumerRecord]


class _Thread(driver.AIOKafkaConsumerThread):
    def __post_init__(self) -> None:
        super().__post_init__()
        self._delivered: dict[TopicPartition, tuple[int, int, float]] = {}
        self._assignment: object = None
        self._event_numbers = count()

    def _create_worker_consumer(self, transport: Any) -> aiokafka.AIOKafkaConsumer:
        return aiokafka.AIOKafkaConsumer(
            **cast(StoreDrivenConsumer, self.consumer).cluster.client_options(),
            group_id=self.app.conf.id,
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            max_poll_records=RECORDS_AT_ONCE,
            fetch_max_wait_ms=FETCH_WAIT_MS,
            session_timeout_ms=SESSION_TIMEOUT_MS,
            heartbeat_interval_ms=1000,
            metadata_max_age_ms=10_000,  # so that added partitions are noticed
        )

    async def seek_to(self, partition: TopicPartition, offset: int, seek: int) -> None:
        consumer = self._ensure_consumer()
        if partition in consumer.assignment():
            self._forget_earlier_assignment()
            consumer.seek(partition, offset)
            self._delivered[partition] = (seek, offset, monotonic())

    def _forget_earlier_assignment(self) -> Any:
        """A rebalance puts aiokafka back on the group's offsets, so nothing counts until the next seek."""
        assignment = self._ensure_consumer()._subscription.subscription.assignment
        if assignment is not self._assignment:
            self._assignment, self._delivered = assignment, {}
        return assignment

    async def _fetch_records(self, consumer: aiokafka.AIOKafkaConsumer, *args: Any, **kwargs: Any) -> Any:
        fetched = cast(
            dict[TopicPartition, list[ConsumerRecord]], await super()._fetch_records(consumer, *args, **kwargs)
        )
        assignment, spans = self._forget_earlier_assignment(), []
        for partition, (seek, start, then) in self._delivered.items():
            state, records = assignment.state_value(partition), fetched.get(partition, [])
            end = state.position if state.has_valid_position else start
            if records or end != start:
                spans.append(Span(partition.partition, seek, start, end, monotonic() - then, records))
                self._delivered[partition] = (seek, end, monotonic())
        if not spans:
            return {}
        first = next(iter(self._delivered))
        return {first: [replace(_EVENT, topic=first.topic, offset=next(self._event_numbers), value=spans)]}

    async def raise_group_error(self) -> None:
        """aiokafka stops coordinating until a poll collects its error, and Faust's polls never do."""
        coordinator = self._ensure_consumer()._coordinator
        try:
            coordinator.check_errors()
        except KafkaError as error:
            if isinstance(error, DENIED) or coordinator._coordination_task.done():
                raise

    async def commit_for_monitoring(self, offsets: Mapping[TopicPartition, int]) -> None:
        await self._ensure_consumer().commit(offsets)


_EVENT = ConsumerRecord("", 0, 0, 0, 0, None, None, None, 0, 0, ())


class StoreDrivenConsumer(driver.Consumer):
    _thread: _Thread
    cluster: Cluster
    on_assigned: Callable[[Iterable[int]], Awaitable[None]]

    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    async def perform_seek(self) -> None:
        """Faust calls this after each rebalance, before records flow again."""
        await self.on_assigned(self.partitions())

    def partitions(self) -> set[int]:
        return {assigned.partition for assigned in self.assignment()}

    async def seek_to(self, partition: int, offset: int, seek: int) -> None:
        await self._thread.call_thread(self._thread.seek_to, self._of_readings(partition), offset, seek)

    async def commit_for_monitoring(self, offsets: Mapping[int, int]) -> None:
        named = {self._of_readings(partition): offset for partition, offset in offsets.items()}
        await self._thread.call_thread(self._thread.commit_for_monitoring, named)

    async def raise_failure(self) -> None:
        if failure := self.crash_reason or self.app._fetcher.crash_reason:  # type: ignore[attr-defined]
            raise failure
        if self.app.tables.started:
            await self._thread.call_thread(self._thread.raise_group_error)

    def _of_readings(self, partition: int) -> TopicPartition:
        return TopicPartition(self.cluster.topic("readings"), partition)

    def on_buffer_full(self, tp: TP) -> None:
        """Faust would leave a partition out of its next poll, which can last a second. A full queue holds it back."""

    def verify_event_path(self, now: float, tp: TP) -> None:
        """Faust's check for a stall counts on its own commits. The watch does this job."""
