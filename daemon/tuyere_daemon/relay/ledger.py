"""Where the relay stands in each source partition. The store is the authority, as it is for the agent."""

from collections.abc import Collection, Sequence

import structlog
from aiokafka import TopicPartition

from tuyere_daemon import counters
from tuyere_daemon.kafka.log_audit import LogAudit
from tuyere_daemon.rejection import rejection
from tuyere_daemon.relay.merge import Lane
from tuyere_daemon.store import Store, states
from tuyere_daemon.store.commit import commit
from tuyere_daemon.store.database import wall_time
from tuyere_daemon.store.records import Message, Move, Position
from tuyere_daemon.writer import Writer

_MARK = "#relay"
"""Keeps the relay's offsets apart from the agent's when both read the readings topic."""

log = structlog.get_logger()


def _stored(position: Position) -> Position:
    return position._replace(topic=position.topic + _MARK)


class Ledger:
    def __init__(self, store: Store, write: Writer, audit: LogAudit) -> None:
        self._store, self._write, self._audit = store, write, audit

    async def open_lane(self, partition: TopicPartition) -> Lane:
        """At the stored position. If the partition no longer holds that, the loss is reported on the rejected topic."""
        first = await self._audit.beginning(*partition)
        position = (await self._write(states.position, self._store, _stored(first)))._replace(topic=first.topic)
        lane = Lane(position, position)
        if gap := await self._audit.gap(position):
            lane.read = gap.resume
            notice = rejection(first.topic, first.partition, position.next_offset, wall_time(), gap.reason, None)
            await self.save([lane], [notice])
            log.error("gap in the input", topic=partition.topic, partition=partition.partition, reason=gap.reason)
            counters.INPUT_GAPS.labels(gap.cause).inc()
        return lane

    async def save(self, lanes: Collection[Lane], refused: Sequence[Message]) -> bool:
        """Only once Kafka has acknowledged all that was released. Raises ConflictError if another worker took over."""
        moved = [(lane, lane.passed) for lane in lanes if lane.passed != lane.saved]
        if moved or refused:
            moves = [Move(_stored(lane.saved), _stored(passed)) for lane, passed in moved]
            await self._write(commit, self._store, [], moves, refused)
        for lane, passed in moved:
            lane.saved = passed
        return bool(moved)

    async def offsets(self) -> dict[TopicPartition, int]:
        """As the relaying worker last saved them."""
        return {
            TopicPartition(position.topic.removesuffix(_MARK), position.partition): position.next_offset
            for position in await self._write(states.positions, self._store)
            if position.topic.endswith(_MARK)
        }

    async def ends(self, partitions: Collection[TopicPartition]) -> dict[TopicPartition, int]:
        ends: dict[TopicPartition, int] = {}
        for topic in {partition.topic for partition in partitions}:
            found = await self._audit.ends(topic, [number for name, number in partitions if name == topic])
            ends |= {TopicPartition(topic, number): offset for number, offset in found.items()}
        return ends
