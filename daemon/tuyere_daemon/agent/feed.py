"""Keeps the consumer in step with the store: a span counts only if it starts exactly where the store stands."""

import asyncio
from collections.abc import Iterable
from itertools import count

import structlog

from tuyere_daemon import counters
from tuyere_daemon.agent import batch
from tuyere_daemon.agent.transport import Span, StoreDrivenConsumer
from tuyere_daemon.context import Context
from tuyere_daemon.kafka.log_audit import LogAudit, after
from tuyere_daemon.kafka.topics import KAFKA_FAULTS
from tuyere_daemon.rejection import rejection
from tuyere_daemon.store import states
from tuyere_daemon.store.commit import commit
from tuyere_daemon.store.database import ConflictError, wall_time
from tuyere_daemon.store.records import Move, Position

AUDIT_AFTER_S = 0.25
"""In a longer pause between records, the topic could have been replaced by one that is already longer."""

log = structlog.get_logger()


class Feed:
    consumer: StoreDrivenConsumer

    def __init__(self, context: Context, audit: LogAudit) -> None:
        self.positions: dict[int, Position] = {}
        """Of the partitions that are in step. The watch rewinds any that are missing."""
        self.out_of_step = asyncio.Event()
        self.busy = asyncio.Lock()
        self._context, self._audit = context, audit
        self._topic = context.cluster.topic("readings")
        self._seeks: dict[int, int] = {}
        self._seek_numbers = count()

    async def assigned(self, partitions: Iterable[int]) -> None:
        log.info("assigned", partitions=sorted(partitions))
        self._lose_step(list(self.positions))

    async def take(self, spans: list[Span]) -> None:
        context = self._context
        async with self.busy:
            moves, records = [], []
            for span in spans:
                if position := await self._position_before(span):
                    moves.append(Move(position, after(position, span.records, span.end)))
                    records += span.records
            if not moves:
                return
            try:
                updates = await context.write(batch.process, context.store, context.sensors, records, moves)
            except ConflictError:
                log.info("the store was changed by another writer; reloading")
                self._lose_step([move.old.partition for move in moves])
                return
            self.positions |= {new.partition: new for _, new in moves if new.partition in self.positions}
        context.health.progressed("agent")
        context.outbox_filled.set()
        if any(update.jobs for update in updates):
            context.advice_due.set()

    async def rewind(self, partition: int) -> None:
        """Seeks to the store's offset, having checked that the partition still holds it."""
        write, store = self._context.write, self._context.store
        async with self.busy:
            position = await write(states.position, store, await self._audit.beginning(self._topic, partition))
            if gap := await self._audit.gap(position):
                notice = rejection(self._topic, partition, position.next_offset, wall_time(), gap.reason, None)
                try:
                    await write(commit, store, [], [Move(position, gap.resume)], [notice])
                except ConflictError:
                    self._lose_step([partition])
                    return
                log.error("gap in the input", topic=self._topic, partition=partition, reason=gap.reason)
                counters.INPUT_GAPS.labels(gap.cause).inc()
                position = gap.resume
            self.positions[partition], self._seeks[partition] = position, next(self._seek_numbers)
            await self.consumer.seek_to(partition, position.next_offset, self._seeks[partition])

    async def _position_before(self, span: Span) -> Position | None:
        """None if the span is from before a seek, or does not follow on."""
        if span.seek != self._seeks.get(span.partition):
            return None
        position, first = self.positions[span.partition], span.records[0].offset if span.records else span.end
        in_step = span.start == position.next_offset <= first
        # Transaction markers leave holes too. Only the log itself tells them from deleted records.
        if in_step and (first > span.start or span.pause_s > AUDIT_AFTER_S):
            try:
                in_step = not await self._audit.gap(position)
            except KAFKA_FAULTS:
                in_step = False
        if not in_step:
            self._lose_step([span.partition])
        return position if in_step else None

    def _lose_step(self, partitions: list[int]) -> None:
        for partition in partitions:
            self.positions.pop(partition, None)
            self._seeks.pop(partition, None)
        self.out_of_step.set()
