"""What can happen to the input topic: each case is handled, or reported, and never skipped in silence."""

import json

import pytest
from confluent_kafka import Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewPartitions

from tests.support.topics import await_messages, create_topic, produce, read_topic
from tests.support.waiting import wait_for
from tuyere_daemon.store import states


@pytest.fixture
def admin(kafka):
    return AdminClient({"bootstrap.servers": kafka, "log_level": 0})


def recreate(rig, admin):
    topic = rig.topic("readings")
    admin.delete_topics([topic])[topic].result(60)
    wait_for(lambda: topic not in admin.list_topics(timeout=30).topics, "deletion")
    create_topic(rig.brokers, topic)


def test_a_furnace_can_move_to_a_partition_that_was_added(rig, admin):
    topic = rig.topic("readings")
    create_topic(rig.brokers, topic)
    with rig.daemon() as daemon:
        rig.send(0, 0.3, partition=0)
        rig.assert_undisturbed(0.3)
        admin.create_partitions([NewPartitions(topic, 2)])[topic].result(60)
        wait_for(lambda: len(admin.list_topics(topic, timeout=30).topics[topic].partitions) == 2, "new partition")
        rig.send(0.3, 0.6, partition=1)
        wait_for(
            lambda: daemon.metric("tuyere_readings_total") == len(rig.messages(0, 0.6)), "the new partition's readings"
        )
        rig.send(0.6, 1, partition=0)
        rig.assert_undisturbed()


def test_a_recreated_topic_is_read_from_its_start(rig, admin):
    create_topic(rig.brokers, rig.topic("readings"))
    with rig.daemon() as daemon:
        rig.send(0, 0.2)
        rig.assert_undisturbed(0.2)
        wait_for(lambda: daemon.metric("tuyere_readings_total") == len(rig.messages(0, 0.2)), "the first readings")
        with daemon.frozen():  # so that the new topic is already longer than the old one
            recreate(rig, admin)
            rig.send(0.2, 0.6)
        rig.assert_undisturbed(0.6)
        assert daemon.stop() == 0
    recreate(rig, admin)
    rig.send(0.6, 1)
    with rig.daemon():
        rig.assert_undisturbed()
        notices = await_messages(rig.brokers, rig.topic("rejected"), 2)
    assert ["read again from its start" in notice["reason"] for notice in notices] == [True, True]


def test_offsets_lost_to_retention_are_named(rig, admin):
    topic = rig.topic("readings")
    create_topic(rig.brokers, topic)
    rig.send(0, 0.3)
    read, deleted = len(rig.messages(0, 0.3)), len(rig.messages(0, 0.35))
    with rig.daemon() as daemon:
        wait_for(lambda: daemon.metric("tuyere_readings_total") == read, "the first readings")
        assert daemon.stop() == 0
    rig.send(0.3, 1)
    for outcome in admin.delete_records([TopicPartition(topic, 0, deleted)]).values():
        outcome.result(60)
    with rig.daemon() as daemon:
        (notice,) = await_messages(rig.brokers, rig.topic("rejected"), 1)
        assert f"offsets {read} to {deleted - 1} were deleted unread" in notice["reason"]
        assert daemon.metric("tuyere_input_gaps_total", cause="retention") == 1
        published = await_messages(rig.brokers, rig.topic("predictions"), len(rig.undisturbed()[0]))
    assert [message["id"] for message in published] == list(rig.undisturbed()[0])


def test_aborted_transactions_do_not_count(rig):
    topic = rig.topic("readings")
    create_topic(rig.brokers, topic)
    producer = Producer({"bootstrap.servers": rig.brokers, "transactional.id": rig.prefix, "log_level": 0})
    producer.init_transactions(60)

    def transaction(payloads, end):
        producer.begin_transaction()
        for payload in payloads:
            producer.produce(topic, payload, rig.name)
        producer.flush(60)
        end(60)

    def spoilt(payloads):
        messages = map(json.loads, payloads)
        return [json.dumps(each | {"values": dict.fromkeys(each["values"], 21.0)}) for each in messages]

    with rig.daemon("--patience", 5) as daemon:
        daemon.ready()
        transaction(rig.messages(0, 0.5), producer.commit_transaction)
        transaction(spoilt(rig.messages(0.5, 1)), producer.abort_transaction)
        produce(rig.brokers, topic, rig.messages(0.5, 1))
        transaction(spoilt(rig.messages(0.9, 1)), producer.abort_transaction)
        rig.assert_undisturbed()
        end = sum(len(rig.messages(*share)) for share in [(0, 1), (0.5, 1), (0.9, 1)]) + 3
        wait_for(lambda: states.positions(rig.store)[0].next_offset == end, "a position past the last marker")
        assert daemon.get("/healthz")[0] == 200
    assert not read_topic(rig.brokers, rig.topic("rejected"))
