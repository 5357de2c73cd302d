"""Follows topics from near their ends. It joins no group and creates no topic, so it disturbs nothing."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Collection, Sequence

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition

from tuyere_daemon.kafka.cluster import Cluster
from tuyere_daemon.kafka.topics import DENIED, KAFKA_FAULTS, TIMEOUT_S, UnreachableError, denial, sign_in
from tuyere_plant.errors import InputError

LOOK_BACK = 5000
"""Records of each partition that are searched for one furnace's last messages."""


async def tail(
    cluster: Cluster, topics: Sequence[str], keys: Collection[str], last: int, *, follow: bool
) -> AsyncIterator[ConsumerRecord]:
    """Raises InputError if Kafka stops answering: silence must mean that nothing was published."""

    def wanted(record: ConsumerRecord) -> bool:
        return not keys or (record.key or b"").decode(errors="replace") in keys

    await sign_in(cluster)
    try:
        await _check_exist(cluster, topics)
        async with AIOKafkaConsumer(*topics, **cluster.client_options(), auto_offset_reset="earliest") as consumer:
            partitions = list(consumer.assignment())
            for record in await _earlier(consumer, partitions, last, max(last, LOOK_BACK) if keys else last, wanted):
                yield record
            while follow:
                arrived = await consumer.getmany(timeout_ms=TIMEOUT_S * 1000)
                for record in _in_order([record for records in arrived.values() for record in records]):
                    if wanted(record):
                        yield record
                if not arrived:
                    await asyncio.wait_for(consumer.end_offsets(partitions), 4 * TIMEOUT_S)
    except DENIED as error:
        raise denial(error) from error
    except KAFKA_FAULTS as error:
        raise UnreachableError(f"Kafka at {cluster.brokers} has stopped answering") from error


async def _check_exist(cluster: Cluster, topics: Sequence[str]) -> None:
    """Asking about a topic by name would make many brokers create it."""
    async with AIOKafkaConsumer(**cluster.client_options()) as consumer:
        absent = sorted(set(topics) - await consumer.topics())
    if absent:
        raise InputError(
            f"topic {absent[0]} is missing or hidden from this user; check --topic-prefix, or start `tuyere run` first"
        )


async def _earlier(
    consumer: AIOKafkaConsumer,
    partitions: list[TopicPartition],
    last: int,
    searched: int,
    wanted: Callable[[ConsumerRecord], bool],
) -> list[ConsumerRecord]:
    starts, ends = await consumer.beginning_offsets(partitions), await consumer.end_offsets(partitions)
    for partition in partitions:
        consumer.seek(partition, max(starts[partition], ends[partition] - searched))
    found: dict[str, list[ConsumerRecord]] = {partition.topic: [] for partition in partitions}
    async with asyncio.timeout(4 * TIMEOUT_S):
        while behind := [partition for partition in partitions if await consumer.position(partition) < ends[partition]]:
            for partition, records in (await consumer.getmany(*behind, timeout_ms=1000)).items():
                found[partition.topic] += filter(wanted, records)
    return _in_order([record for records in found.values() for record in deque(_in_order(records), last)])


def _in_order(records: list[ConsumerRecord]) -> list[ConsumerRecord]:
    return sorted(records, key=lambda record: record.timestamp)
