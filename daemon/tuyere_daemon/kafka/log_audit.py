"""Checks a stored position against the partition itself, so that no input is ever skipped in silence."""

import asyncio
import zlib
from collections.abc import Collection
from typing import Literal, NamedTuple

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition

from tuyere_daemon.kafka.cluster import Cluster
from tuyere_daemon.store.records import Position

TIMEOUT_S = 10


class Gap(NamedTuple):
    cause: Literal["retention", "replaced"]
    reason: str
    resume: Position


def after(position: Position, records: list[ConsumerRecord], end: int) -> Position:
    """The position once these records, and all else before `end`, are consumed."""
    if not records:
        return position._replace(next_offset=end)
    return position._replace(next_offset=end, anchor_offset=records[-1].offset, anchor_checksum=_checksum(records[-1]))


def _checksum(record: ConsumerRecord) -> int:
    return zlib.crc32(record.value or b"", record.timestamp % 2**32)


class LogAudit:
    """Its methods raise one of `KAFKA_FAULTS` if the broker does not answer in time."""

    def __init__(self, cluster: Cluster) -> None:
        self._consumer = AIOKafkaConsumer(
            **cluster.client_options(),
            isolation_level="read_committed",
            auto_offset_reset="earliest",
            fetch_max_wait_ms=20,
            max_partition_fetch_bytes=1024,  # the broker still sends one whole batch
            request_timeout_ms=TIMEOUT_S * 1000,
        )
        self._reading = asyncio.Lock()

    async def __aenter__(self) -> "LogAudit":
        await self._consumer.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.wait([asyncio.create_task(self._consumer.stop())], timeout=1)

    async def ends(self, topic: str, partitions: Collection[int]) -> dict[int, int]:
        """The offset after each partition's last committed record."""
        async with asyncio.timeout(TIMEOUT_S):
            if not partitions:
                await self._consumer.topics()  # a worker with nothing assigned still needs to know that Kafka is up
                return {}
            found = await self._consumer.end_offsets([TopicPartition(topic, number) for number in partitions])
        return {partition.partition: offset for partition, offset in found.items()}

    async def beginning(self, topic: str, number: int) -> Position:
        partition = TopicPartition(topic, number)
        async with asyncio.timeout(TIMEOUT_S):
            return Position(topic, number, (await self._consumer.beginning_offsets([partition]))[partition])

    async def gap(self, position: Position) -> Gap | None:
        first = await self.beginning(position.topic, position.partition)
        if await self._is_replaced(position, first):
            reason = "the partition no longer holds what was read from it, so it is read again from its start"
            return Gap("replaced", reason, first)
        if first.next_offset > position.next_offset:
            span = f"{position.next_offset} to {first.next_offset - 1}"
            return Gap("retention", f"offsets {span} were deleted unread; backfill them with `tuyere import`", first)
        return None

    async def _is_replaced(self, position: Position, first: Position) -> bool:
        topic, number = position.topic, position.partition
        if (await self.ends(topic, [number]))[number] < position.next_offset:
            return True
        if position.anchor_offset < first.next_offset:
            return False
        partition = TopicPartition(topic, number)
        async with self._reading, asyncio.timeout(TIMEOUT_S):
            self._consumer.assign([partition])
            try:
                self._consumer.seek(partition, position.anchor_offset)
                while not (found := await self._consumer.getmany(timeout_ms=500, max_records=1)):
                    if await self._consumer.position(partition) > position.anchor_offset:
                        return False
            finally:
                self._consumer.pause(partition)
        (record,) = found[partition]
        return bool(record.offset == position.anchor_offset and _checksum(record) != position.anchor_checksum)
