"""Looks after the agent: measures lag, repairs its position, and closes the hours of silent furnaces."""

import asyncio
import time
from contextlib import suppress

from tuyere_daemon.agent.batch import close_silent_hour
from tuyere_daemon.agent.feed import Feed
from tuyere_daemon.context import Context, pause
from tuyere_daemon.kafka.log_audit import LogAudit
from tuyere_daemon.kafka.topics import DENIED, KAFKA_FAULTS, UnreachableError, denial, ensure_topics
from tuyere_daemon.store import states
from tuyere_daemon.store.database import ConflictError, wall_time
from tuyere_daemon.store.records import Position

EVERY_S = 2.0
NUDGE_AFTER_S = 15.0
"""Lag without progress for this long gets a fresh seek."""
GIVE_UP_AFTER = 5
"""A stall that outlasts this many times the health check's patience, with Kafka and the store up, ends the process."""


class StalledError(Exception):
    pass


class Watch:
    def __init__(self, context: Context, audit: LogAudit) -> None:
        self._context, self._audit = context, audit
        self._topic = context.cluster.topic("readings")
        self.feed = Feed(context, audit)
        self._reported: dict[int, int] = {}
        self._in_touch_since = self._nudged_at = time.monotonic()

    async def run(self) -> None:
        health = self._context.health
        await self.feed.out_of_step.wait()  # the first assignment
        while True:
            try:
                await self._round()
                health.recovered("kafka")
            except DENIED as error:
                raise denial(error) from error
            except KAFKA_FAULTS:
                health.failed("kafka", f"no answer about {self._topic} from {self._context.cluster.brokers}")
                self._in_touch_since = time.monotonic()
                with suppress(UnreachableError):
                    await ensure_topics(self._context.cluster)  # the topic may have been deleted
            await pause(self.feed.out_of_step, EVERY_S)

    async def _round(self) -> None:
        context, feed = self._context, self.feed
        partitions = feed.consumer.partitions()
        context.partitions.intersection_update(partitions)
        context.partitions.update(partitions)
        for partition in sorted(partitions - feed.positions.keys()):
            await feed.rewind(partition)
        asked_at = wall_time()
        positions = {number: position for number, position in feed.positions.items() if number in partitions}
        ends = await self._audit.ends(self._topic, partitions)
        lags = {number: ends[number] - position.next_offset for number, position in positions.items()}
        context.health.set_lag("agent", sum(map(abs, lags.values())) + len(partitions - lags.keys()))
        for partition in (number for number, lag in lags.items() if lag < 0):
            await feed.rewind(partition)
        await self._report_offsets(positions)
        await self._handle_stall(lags)
        await self._tend_furnaces({number for number, lag in lags.items() if lag == 0}, asked_at)

    async def _report_offsets(self, positions: dict[int, Position]) -> None:
        """The group's offsets serve other people's lag monitoring. Tuyere never reads them."""
        moved = dict({(number, each.next_offset) for number, each in positions.items()} - self._reported.items())
        if moved:
            with suppress(*KAFKA_FAULTS):  # a rebalance refuses commits, and nothing depends on them
                await asyncio.wait_for(self.feed.consumer.commit_for_monitoring(moved), EVERY_S)
                self._reported |= moved

    async def _handle_stall(self, lags: dict[int, int]) -> None:
        health, now = self._context.health, time.monotonic()
        if health.is_failing():
            self._in_touch_since = now
        stalled = min(health.stalled_for("agent"), now - self._in_touch_since)
        if stalled > GIVE_UP_AFTER * health.patience:
            raise StalledError(f"no progress for {stalled:.0f} s with messages waiting")
        if min(stalled, now - self._nudged_at) > NUDGE_AFTER_S and not self.feed.busy.locked():
            self._nudged_at = now
            for number in (number for number, lag in lags.items() if lag):
                await self.feed.rewind(number)

    async def _tend_furnaces(self, drained: set[int], drained_at: int) -> None:
        context = self._context
        relayed = not any(lag for name, lag in context.health.lags.items() if name != "agent")
        async with self.feed.busy:
            stored = await context.write(states.furnace_states, context.store)
            mine = {name: state for name, state in stored.items() if context.holds(state)}
            unloaded = await context.write(context.sensors.refresh, mine)
        deadline = time.monotonic() + EVERY_S
        for name in unloaded:  # ahead of time, since all furnaces report on the same hour
            if time.monotonic() < deadline:
                await context.write(context.sensors.__getitem__, name)
            else:
                self.feed.out_of_step.set()
        in_touch_s = time.monotonic() - self._in_touch_since
        for name, state in mine.items():
            silent = state.close_after and state.close_after <= drained_at and state.partition in drained
            # After an outage, senders get a whole grace period to deliver what they have buffered.
            if silent and relayed and in_touch_s >= context.furnaces[name].grace.total_seconds():
                with suppress(ConflictError):
                    await context.write(close_silent_hour, context.store, context.sensors, name)
                context.outbox_filled.set()
