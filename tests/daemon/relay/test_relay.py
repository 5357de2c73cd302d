"""Connectors' messages through Apache Kafka and `tuyere run`."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from functools import partial

import pytest
from confluent_kafka import Producer, TopicPartition
from confluent_kafka.admin import AdminClient

from tests.support.connectors import START, WRITERS, furnace_text, telegraf
from tests.support.daemon import Daemon
from tests.support.topics import await_messages, create_topic, distinct, produce, read_topic
from tests.support.waiting import wait_for
from tuyere_daemon.health import Health
from tuyere_daemon.kafka.cluster import Cluster
from tuyere_daemon.relay import run_relay, session
from tuyere_daemon.relay.merge import Merge
from tuyere_daemon.store import open_store, outbox
from tuyere_plant.furnace_file import parse_furnace

TAGS = ("BV", "CO", "CO2")


def value(tag, step):
    return {"BV": 4000.0 + step, "CO": 23 + step % 7 / 10, "CO2": 21 - step % 5 / 10}[tag]


def gur(steps):
    return sum(100 * value("CO2", step) / (value("CO", step) + value("CO2", step)) for step in steps) / len(steps)


def send_backlog(kafka, topic, steps, write=telegraf, every=600):
    """A tag to a partition, each written in full before the next: the worst order for a reader."""
    for partition, tag in enumerate(TAGS):
        produce(
            kafka, topic, [write(START + every * step, tag, value(tag, step)) for step in steps], partition=partition
        )


def furnace_file(folder, name, source):
    path = folder / f"{name}.toml"
    path.write_text(furnace_text(f"[source]\n{source}", name=name))
    return path


def test_a_days_backlog_over_three_partitions_gives_the_same_hours_in_every_format(kafka, prefix, tmp_path):
    files, steps = [], range(1, 24 * 6 + 1)
    create_topic(kafka, f"{prefix}.readings", 3)
    for name, (kind, write) in WRITERS.items():
        # One of them has no topics of its own, and arrives on the readings topic.
        topic = f"{prefix}.readings" if name == "kepware" else f"{prefix}-{name}"
        if name != "kepware":
            create_topic(kafka, topic, 3)
        files.append(
            furnace_file(tmp_path, name, f'format = "{kind}"\n' + f'topics = ["{topic}"]' * (name != "kepware"))
        )
        send_backlog(kafka, topic, steps, write)
    produce(kafka, f"{prefix}-opcua", [b"{broken", None])
    options = ("--brokers", kafka, "--topic-prefix", prefix, "--store", f"sqlite:///{tmp_path}/tuyere.db")
    with Daemon(tmp_path, *files, *options) as daemon:
        predictions = await_messages(kafka, f"{prefix}.predictions", 4 * 24)
        rejected = await_messages(kafka, f"{prefix}.rejected", 2)
        assert not daemon.ready().metric("tuyere_late_readings_total")
        assert daemon.stop() == 0
    expected = [gur(steps[hour * 6 : hour * 6 + 6]) for hour in range(24)]
    for name in WRITERS:
        measured = [prediction["measured"]["gur"] for prediction in predictions if prediction["furnace"] == name]
        assert measured == pytest.approx(expected, abs=0.006)
    assert sorted(message["reason"][:8] for message in rejected) == ["not JSON", "the mess"]
    assert {message["topic"] for message in rejected} == {f"{prefix}-opcua"}


def test_two_furnaces_on_one_topic_lose_nothing_when_the_daemon_is_killed(kafka, prefix, tmp_path):
    topic, names = f"{prefix}-plant", ("bf1", "bf2")
    create_topic(kafka, topic, 3)
    source = f'format = "telegraf"\ntopics = ["{topic}"]\nmatch = {{ furnace = "%s" }}'
    files = [furnace_file(tmp_path, name, source % name) for name in names]
    options = ("--brokers", kafka, "--topic-prefix", prefix, "--store", f"sqlite:///{tmp_path}/tuyere.db")

    def send(steps):
        for name in names:
            send_backlog(kafka, topic, steps, partial(telegraf, furnace=name), every=3600)

    send(range(10))
    with Daemon(tmp_path, *files, *options) as daemon:
        await_messages(kafka, f"{prefix}.predictions", 20)
        with daemon.frozen():
            send(range(10, 20))
        wait_for(lambda: daemon.metric("tuyere_source_messages_total") > 60, "readings held in the relay", every=0.02)
        daemon.kill()
        send(range(20, 30))
        daemon.start()
        predictions = await_messages(kafka, f"{prefix}.predictions", 60)
    for name in names:
        measured = [prediction["measured"]["gur"] for prediction in predictions if prediction["furnace"] == name]
        assert measured == pytest.approx([gur([step]) for step in range(30)], abs=0.006)


class Plant:
    """A source topic, and relays of it without the rest of the daemon."""

    def __init__(self, kafka, prefix, folder):
        self.kafka, self.topic, self.cluster = kafka, f"{prefix}-plant", Cluster(kafka, prefix)
        self.store = open_store(f"sqlite:///{folder}/tuyere.db")
        self.furnace = parse_furnace(furnace_text(f'[source]\nformat = "telegraf"\ntopics = ["{self.topic}"]'))
        create_topic(kafka, self.cluster.topic("readings"))

    @asynccontextmanager
    async def relay(self, health=None):
        arguments = (self.cluster, self.cluster.topic_prefix, {"bf2": self.furnace}, self.store, health or Health())
        task = asyncio.create_task(run_relay(*arguments))
        try:
            yield task
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

    async def relayed(self, steps):
        """Blast volumes in the order relayed, once all of these steps are there."""

        def complete():
            rows = [json.loads(row)["values"] for row in read_topic(self.kafka, self.cluster.topic("readings"))]
            return {value("BV", step) for step in steps} <= {row.get("BV") for row in rows} and rows

        return await asyncio.to_thread(wait_for, complete, "the relayed readings", every=0.5)


@pytest.fixture
def plant(kafka, prefix, tmp_path):
    return Plant(kafka, prefix, tmp_path)


def test_a_backlog_too_long_to_sort_in_memory_is_still_merged_by_time(plant, monkeypatch):
    monkeypatch.setattr(session, "Merge", partial(Merge, capacity=1000))
    create_topic(plant.kafka, plant.topic, 3)
    send_backlog(plant.kafka, plant.topic, range(4000))

    async def run():
        async with plant.relay():
            return await plant.relayed(range(4000))

    assert asyncio.run(run()) == [{tag: value(tag, step) for tag in TAGS} for step in range(4000)]


def test_of_two_workers_one_relays_and_the_other_takes_over(plant):
    create_topic(plant.kafka, plant.topic, 3)

    async def run():
        async with plant.relay() as first, plant.relay() as second:
            await asyncio.to_thread(send_backlog, plant.kafka, plant.topic, range(5))
            await plant.relayed(range(5))
            first.cancel()
            async with plant.relay():
                second.cancel()
                await asyncio.to_thread(send_backlog, plant.kafka, plant.topic, range(5, 10))
                return await plant.relayed(range(10))

    assert list(dict.fromkeys(row["BV"] for row in asyncio.run(run()) if "BV" in row)) == [4000 + n for n in range(10)]


def test_aborted_messages_do_not_count_and_deleted_ones_are_reported(plant):
    create_topic(plant.kafka, plant.topic, 3)
    producer = Producer({"bootstrap.servers": plant.kafka, "transactional.id": plant.topic})
    producer.init_transactions(60)
    for step, finish in ((1, producer.commit_transaction), (2, producer.abort_transaction)):
        producer.begin_transaction()
        producer.produce(plant.topic, telegraf(START + 600 * step, "BV", value("BV", step)), partition=0)
        producer.flush(60)
        finish(60)

    async def run(steps):
        async with plant.relay():
            rows = await plant.relayed(steps)
            await asyncio.sleep(1)
            return rows

    assert asyncio.run(run([1])) == [{"BV": 4001}]
    send_backlog(plant.kafka, plant.topic, range(3, 6))
    admin = AdminClient({"bootstrap.servers": plant.kafka})
    for deletion in admin.delete_records([TopicPartition(plant.topic, 1, 2)]).values():
        deletion.result(60)
    assert ["CO" in row for row in asyncio.run(run(range(3, 6)))[-3:]] == [False, False, True]
    (notice,) = distinct([message.payload for message in outbox.unsent(plant.store).values()])
    assert "offsets 0 to 1 were deleted unread" in notice["reason"]


def test_a_missing_source_topic_is_named_by_the_health_check_and_read_once_it_exists(plant):
    health = Health(patience=0.5)

    async def run():
        async with plant.relay(health):
            await asyncio.to_thread(wait_for, lambda: plant.topic in str(health.unready()), "a complaint")
            await asyncio.to_thread(create_topic, plant.kafka, plant.topic, 3)
            await asyncio.to_thread(send_backlog, plant.kafka, plant.topic, [0])
            await plant.relayed([0])

    asyncio.run(run())
    assert plant.topic not in str(health.unready())
