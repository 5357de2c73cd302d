"""Writes and reads topics with librdkafka, a client that shares no code with Tuyere's."""

import json
import uuid

from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic

from tests.support.waiting import wait_for


def create_topic(brokers, topic, partitions=1):
    admin = AdminClient({"bootstrap.servers": brokers, "log_level": 0})
    admin.create_topics([NewTopic(topic, partitions)])[topic].result(60)
    wait_for(lambda: admin.list_topics(topic, timeout=30).topics[topic].partitions, topic)


def produce(brokers, topic, payloads, *, key=None, partition=-1, **settings):
    """Sends bytes as they are, and anything else as JSON."""
    producer, failures = (
        Producer({"bootstrap.servers": brokers, "enable.idempotence": True, "log_level": 0} | settings),
        [],
    )
    for payload in payloads:
        value = payload if isinstance(payload, bytes | None) else json.dumps(payload)
        producer.produce(topic, value, key, partition, on_delivery=lambda error, _: error and failures.append(error))
    assert producer.flush(120) == 0
    assert not failures


def read_topic(brokers, topic):
    """Every payload now in the topic, partition by partition."""
    settings = {"group.id": uuid.uuid4().hex, "enable.partition.eof": True, "enable.auto.commit": False}
    consumer = Consumer({"bootstrap.servers": brokers, "fetch.wait.max.ms": 10, "log_level": 0} | settings)
    try:
        found = {number: [] for number in sorted(consumer.list_topics(topic, timeout=60).topics[topic].partitions)}
        consumer.assign([TopicPartition(topic, number, -2) for number in found])
        unfinished = set(found)
        while unfinished:
            message = consumer.poll(60)
            assert message is not None, f"{topic} stopped answering"
            if message.error():
                unfinished.discard(message.partition())
            else:
                found[message.partition()].append(message.value())
        return [payload for payloads in found.values() for payload in payloads]
    finally:
        consumer.close()


def distinct(payloads):
    """Decoded messages without their repeats, which must be byte for byte the same."""
    first = {}
    for payload in payloads:
        assert first.setdefault(json.loads(payload)["id"], payload) == payload
    return [json.loads(payload) for payload in first.values()]


def await_messages(brokers, topic, count, timeout=180):
    """The topic's distinct messages, once there are at least `count`."""
    seen = []

    def enough():
        seen[:] = distinct(read_topic(brokers, topic))
        return len(seen) >= count

    wait_for(enough, lambda: f"{count} messages on {topic} (saw {len(seen)})", timeout, every=0.5)
    return seen
