"""The relay's loop. Each round:

1. Note where every source partition ends, and read up to there.
2. Release, in time order, the readings that were received a second or more before the round began.
3. Send them to the readings topic, and await Kafka's acknowledgements.
4. In one transaction, save the offsets below which nothing is still held, and queue the rejections.

After a crash some readings are sent again. A reading's identity is its furnace, tag and time, so none counts twice.
"""

import asyncio
import time
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress

import structlog
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition

from tuyere_daemon.health import Health
from tuyere_daemon.kafka.cluster import Cluster
from tuyere_daemon.kafka.log_audit import LogAudit, after
from tuyere_daemon.kafka.topics import DENIED, KAFKA_FAULTS, denial
from tuyere_daemon.relay.ledger import Ledger
from tuyere_daemon.relay.membership import Membership, source_consumer
from tuyere_daemon.relay.merge import Lane, Merge
from tuyere_daemon.relay.translation import Translator
from tuyere_daemon.store import Store
from tuyere_daemon.store.database import ConflictError
from tuyere_daemon.store.records import Message
from tuyere_daemon.writer import Writer
from tuyere_plant.furnace import Furnace
from tuyere_plant.native import Reading, collect, encode_readings

LINGER_S = 1.0
"""A connector's burst reaches its partitions at slightly different moments."""
ROUND_S, STANDBY_S, RETRY_S, TIMEOUT_S = 0.25, 3.0, 2.0, 20.0
AT_ONCE = 500

log = structlog.get_logger()


async def run_relay(
    cluster: Cluster, group: str, furnaces: Mapping[str, Furnace], store: Store, health: Health
) -> None:
    """Runs until cancelled. After any fault it starts afresh from the store."""
    translator, write = Translator(furnaces, cluster.topic("readings")), Writer(health, "relay store")
    while True:
        try:
            async with AsyncExitStack() as clients:
                consumer = source_consumer(cluster, group)
                producer = AIOKafkaProducer(**cluster.client_options(), acks="all", request_timeout_ms=10_000)
                for client in (consumer, producer):
                    clients.push_async_callback(_stop, client)
                    await asyncio.wait_for(client.start(), TIMEOUT_S)
                ledger = Ledger(store, write, await clients.enter_async_context(LogAudit(cluster)))
                await _Session(cluster, furnaces, translator, consumer, producer, ledger, health).run()
        except DENIED as error:
            raise denial(error) from error
        except ConflictError:
            log.info("another worker has moved the relay on; reloading")
        except KAFKA_FAULTS as error:
            health.failed("relay", f"cannot relay from {', '.join(sorted(translator.topics))} ({type(error).__name__})")
        await asyncio.sleep(RETRY_S)


async def _stop(client: AIOKafkaConsumer | AIOKafkaProducer) -> None:
    """Stopping waits for a broker that may be down."""
    with suppress(*KAFKA_FAULTS):
        await asyncio.wait_for(client.stop(), 1)


class _Session:
    def __init__(
        self,
        cluster: Cluster,
        furnaces: Mapping[str, Furnace],
        translator: Translator,
        consumer: AIOKafkaConsumer,
        producer: AIOKafkaProducer,
        ledger: Ledger,
        health: Health,
    ) -> None:
        self._topic, self._furnaces, self._translator = cluster.topic("readings"), furnaces, translator
        self._consumer, self._producer, self._ledger, self._health = consumer, producer, ledger, health
        self._membership, self._merge, self._began = Membership(), Merge(), time.monotonic()
        self._lanes: dict[TopicPartition, Lane] = {}
        self._refused: list[Message] = []
        self._subscribed: set[str] = set()

    async def run(self) -> None:
        while True:
            await self._subscribe()
            if self._membership.changed:
                await self._seek()
            await (self._round() if self._lanes else self._stand_by())
            self._health.recovered("relay")

    async def _subscribe(self) -> None:
        """Only to topics that exist, since asking for a mistyped one could create it."""
        wanted = self._translator.topics
        if self._subscribed != wanted:
            found = wanted & await asyncio.wait_for(self._consumer.topics(), TIMEOUT_S)
            if found - self._subscribed:
                self._subscribed, self._membership.changed = found, True
                self._consumer.subscribe(sorted(found), listener=self._membership)
        # A connector may make its topic with its first message, so it is given a little time.
        if self._subscribed == wanted:
            self._health.recovered("source")
        elif time.monotonic() - self._began > self._health.patience:
            missing = ", ".join(sorted(wanted - self._subscribed))
            self._health.failed("source", f"topic {missing} is missing or hidden; check topics in [source]")

    async def _seek(self) -> None:
        self._membership.changed = False
        self._merge, self._refused = Merge(), []
        self._lanes = {partition: await self._ledger.open_lane(partition) for partition in self._consumer.assignment()}
        if self._lanes and not self._membership.changed:
            log.info("relaying", topics=sorted(self._subscribed), partitions=len(self._lanes))
            for partition, lane in self._lanes.items():
                self._consumer.seek(partition, lane.read.next_offset)

    async def _stand_by(self) -> None:
        """Reports the relaying worker's lag, so that this one closes no hour whose readings are still on their way."""
        known = {topic: self._consumer.partitions_for_topic(topic) or () for topic in self._subscribed}
        ends = await self._ledger.ends([TopicPartition(topic, number) for topic in known for number in known[topic]])
        before, deadline = await self._ledger.offsets(), time.monotonic() + STANDBY_S
        while time.monotonic() < deadline and not self._membership.changed:
            await asyncio.sleep(0.1)
            if known and not self._membership.changed:
                await self._consumer.getmany()  # keeps this member in the group, and raises what the group refuses
        offsets = await self._ledger.offsets()
        if offsets != before:
            self._health.progressed("relay")
        self._health.set_lag("relay", sum(max(0, end - offsets.get(partition, 0)) for partition, end in ends.items()))

    async def _round(self) -> None:
        began = moved = time.monotonic()
        ends = await self._ledger.ends(self._lanes)
        while lags := {p: lag for p, lane in self._lanes.items() if (lag := ends[p] - lane.read.next_offset) > 0}:
            self._health.set_lag("relay", sum(lags.values()))
            if self._merge.is_full:
                await self._pass_on(self._merge.release_behind([self._lanes[partition] for partition in lags]))
            elif len(self._refused) >= AT_ONCE:
                await self._pass_on([])
            slowest = min(lags, key=lambda partition: self._lanes[partition].clock)
            if await self._fetch([slowest] if self._merge.is_full else []):
                moved = time.monotonic()
            elif self._membership.changed:
                return
            elif time.monotonic() - moved > TIMEOUT_S:
                raise TimeoutError
        self._health.set_lag("relay", 0)
        await self._pass_on(self._merge.release_received(before=began - LINGER_S))
        await self._fetch([])
        await asyncio.sleep(max(0, began + ROUND_S - time.monotonic()))

    async def _fetch(self, partitions: list[TopicPartition]) -> bool:
        """Whether any partition moved on. With no partitions named, reads from all."""
        await asyncio.sleep(0)  # a backlog must not starve the agent
        if self._membership.changed:
            return False
        fetched = await self._consumer.getmany(*partitions, timeout_ms=int(ROUND_S * 1000), max_records=AT_ONCE)
        moved, now = False, time.monotonic()
        for partition, lane in self._lanes.items():
            if self._membership.changed:
                return False
            start = lane.read.next_offset
            for record in fetched.get(partition, ()):
                self._take(lane, record, now)
            lane.read = after(lane.read, [], await self._consumer.position(partition))  # past transaction markers
            moved |= lane.read.next_offset != start
        if moved:
            self._health.progressed("relay")
        return moved

    def _take(self, lane: Lane, record: ConsumerRecord, now: float) -> None:
        readings, refused = self._translator.translate(record)
        for reading in readings:
            self._merge.add(lane, reading, min(reading.values) < len(self._furnaces[reading.furnace].process_tags), now)
        self._refused += refused
        lane.read = after(lane.read, [record], record.offset + 1)

    async def _pass_on(self, readings: list[Reading]) -> None:
        for start in range(0, len(readings), AT_ONCE):
            await asyncio.wait_for(self._send(readings[start : start + AT_ONCE]), TIMEOUT_S)
            self._health.progressed("relay")
        if self._membership.changed:
            return
        refused, self._refused = self._refused, []
        if await self._ledger.save(self._lanes.values(), refused):
            offsets = {partition: lane.saved.next_offset for partition, lane in self._lanes.items()}
            with suppress(*KAFKA_FAULTS):  # only for those who watch the group's lag
                await asyncio.wait_for(self._consumer.commit(offsets), RETRY_S)

    async def _send(self, readings: list[Reading]) -> None:
        receipts = []
        for name in dict.fromkeys(reading.furnace for reading in readings):
            furnace = self._furnaces[name]
            rows = collect(furnace, [reading for reading in readings if reading.furnace == name])
            receipts += [
                await self._producer.send(self._topic, row, name.encode()) for row in encode_readings(furnace, rows)
            ]
        await asyncio.gather(*receipts)
