"""Keeps the consumer in step with the store: a span counts only if it starts exactly where the store stands."""

import asyncio
from collections.abc import Callable, Iterable
from itertools import count

import structlog

from tuyere_daemon import counters
from tuyere_daemon.agent import batch
from tuyere_daemon.agent.transport import Span, StoreDrivenConsumer
from tuyere_daemon.context import Context
from tuyere_daemon.kafka.log_audit import Gap, LogAudit, after
from tuyere_daemon.kafka.topics import KAFKA_FAULTS
from tuyere_daemon.rejection import rejection
from tuyere_daemon.store import states
from tuyere_daemon.store.commit import commit
from tuyere_daemon.store.database import ConflictError, wall_time
from tuyere_daemon.store.records import Move, Position

log = structlog.get_logger()


class Feed:
    consumer: StoreDrivenConsumer

    def __init__(self, context: Context, audit: LogAudit, on_change: Callable[[], None]) -> None:
        self.positions: dict[int, Position] = {}
        """Of the partitions that are in step. The watch rewinds any that are missing."""
        self.busy = asyncio.Lock()
        self.joined = asyncio.Event()
        self._context, self._audit, self._on_change = context, audit, on_change
        self._topic = context.cluster.topic("readings")
        self._seeks: dict[int, int] = {}
        self._audited: dict[int, Position] = {}
        self._seek_numbers = count()

    def attach(self, consumer: StoreDrivenConsumer) -> None:
        self.consumer = consumer

    async def assigned(self, partitions: Iterable[int]) -> None:
        log.info("assigned", partitions=sorted(partitions))
        self.positions.clear()
        self._seeks.clear()
        self.joined.set()
        self._on_change()

    async def take(self, spans: list[Span]) -> None:
        async with self.busy:
            due = [span for span in spans if await self._is_next(span)]
            moves = [
                Move(old := self.positions[span.partition], after(old, span.records, span.end))
                for span in due
                if span.partition in self.positions
            ]
            if not due or len(moves) < len(due):
                return self._lose_step(span.partition for span in due)
            context, records = self._context, [record for span in due for record in span.records]
            try:
                updates = await context.write(batch.process, context.store, context.sensors, records, moves)
            except ConflictError:
                log.info("the store was changed by another writer; reloading")
                return self._lose_step(span.partition for span in due)
            self.positions |= {new.partition: new for _, new in moves if new.partition in self.positions}
            context.health.progressed("agent")
            context.outbox_filled.set()
            if any(update.jobs for update in updates):
                context.advice_due.set()
            return None

    async def rewind(self, partition: int, gap: Gap | None = None) -> None:
        """Seeks to the store's offset, having checked that the partition still holds it."""
        async with self.busy:
            write, store = self._context.write, self._context.store
            position = await write(states.position, store, await self._audit.beginning(self._topic, partition))
            if gap := gap or await self._audit.gap(position):
                notice = rejection(self._topic, partition, position.next_offset, wall_time(), gap.reason, None)
                try:
                    await write(commit, store, [], [Move(position, gap.resume)], [notice])
                except ConflictError:
                    return self._lose_step([partition])
                log.error("gap in the input", topic=self._topic, partition=partition, reason=gap.reason)
                counters.INPUT_GAPS.labels(gap.cause).inc()
                self._context.outbox_filled.set()
                position = gap.resume
            self.positions[partition] = self._audited[partition] = position
            self._seeks[partition] = seek = next(self._seek_numbers)
            return await self.consumer.seek_to(partition, position.next_offset, seek)

    def is_audited(self, position: Position) -> bool:
        return self._audited.get(position.partition) == position

    async def audit(self, partition: int) -> None:
        """Checks the last audited position, since the agent may have read on in a topic that was replaced."""
        if current := self.positions.get(partition):
            gap = await self._audit.gap(self._audited[partition])
            if gap and gap.cause == "replaced":
                await self.rewind(partition, gap)
            else:
                self._audited[partition] = current

    async def _is_next(self, span: Span) -> bool:
        if span.seek != self._seeks.get(span.partition):
            return False
        expected, first = (
            self.positions[span.partition].next_offset,
            span.records[0].offset if span.records else span.end,
        )
        in_step = span.start == expected <= first
        if in_step and first > expected:
            # Transaction markers leave holes too. Only the start of the log tells them from deleted records.
            try:
                in_step = (await self._audit.beginning(self._topic, span.partition)).next_offset <= expected
            except KAFKA_FAULTS:
                in_step = False
        if not in_step:
            self._lose_step([span.partition])
        return in_step

    def _lose_step(self, partitions: Iterable[int]) -> None:
        for partition in partitions:
            self.positions.pop(partition, None)
            self._seeks.pop(partition, None)
            self._on_change()
