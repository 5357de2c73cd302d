"""Turns the records of source topics into readings and rejections."""

from collections.abc import Mapping

import structlog
from aiokafka import ConsumerRecord
from prometheus_client import Counter

from tuyere_daemon.rejection import rejection
from tuyere_daemon.store.records import Message
from tuyere_plant.connectors.routing import is_native, sources
from tuyere_plant.furnace import Furnace
from tuyere_plant.names import listing
from tuyere_plant.native import Reading

MESSAGES = Counter("tuyere_source_messages", "Messages read from connectors' topics.", ["topic", "outcome"])
_WARN_AFTER = 100

log = structlog.get_logger()


class Translator:
    def __init__(self, furnaces: Mapping[str, Furnace], readings_topic: str) -> None:
        self._routers, self._readings_topic = sources(furnaces, readings_topic), readings_topic
        self._unmatched = dict.fromkeys(self._routers, 0)
        """By topic, the messages read while none has yet matched a tag."""
        self._counts = {
            (topic, outcome): MESSAGES.labels(topic, outcome)
            for topic in self._routers
            for outcome in ("relayed", "ignored", "rejected")
        }

    @property
    def topics(self) -> set[str]:
        return set(self._routers)

    def translate(self, record: ConsumerRecord) -> tuple[list[Reading], list[Message]]:
        topic, payload = record.topic, record.value or b""
        if topic == self._readings_topic and is_native(payload):
            return [], []  # the agent's, and perhaps this relay's own output
        routed = self._routers[topic].route(payload)
        self._counts[topic, "rejected" if routed.fault else "relayed" if routed.readings else "ignored"].inc()
        if routed.readings:
            self._unmatched.pop(topic, None)
        elif routed.unclaimed and topic in self._unmatched:
            self._unmatched[topic] += 1
            if self._unmatched[topic] == _WARN_AFTER:
                log.warning("no tag matches; check source_id and match", topic=topic, sent=listing(routed.unclaimed))
        where = (topic, record.partition, record.offset, record.timestamp)
        return routed.readings, [rejection(*where, routed.fault, payload)] if routed.fault else []
