"""One worker of a group relays, since merging needs every partition in one place. The others stand by."""

from collections.abc import Iterable, Mapping
from typing import Any

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, TopicPartition
from aiokafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from aiokafka.coordinator.protocol import ConsumerProtocolMemberAssignment

from tuyere_daemon.kafka.cluster import Cluster

SESSION_TIMEOUT_MS = 10_000


class _AllToOne(RoundRobinPartitionAssignor):  # type: ignore[misc]
    name = "tuyere-relay"

    @classmethod
    def assign(cls, cluster: Any, members: Mapping[str, Any]) -> dict[str, Any]:
        chosen = min(members, key=lambda member: (-len(members[member].subscription), member))
        idle = dict.fromkeys(members, ConsumerProtocolMemberAssignment(cls.version, [], b""))
        return idle | dict(super().assign(cluster, {chosen: members[chosen]}))


class Membership(ConsumerRebalanceListener):  # type: ignore[misc]
    def __init__(self) -> None:
        self.changed = False
        """Set by every rebalance. Nothing that is fetched counts until the relay has sought again and cleared it."""

    def on_partitions_revoked(self, revoked: Iterable[TopicPartition]) -> None:
        self.changed = True

    def on_partitions_assigned(self, assigned: Iterable[TopicPartition]) -> None:
        self.changed = True


def source_consumer(cluster: Cluster, group: str) -> AIOKafkaConsumer:
    return AIOKafkaConsumer(
        **cluster.client_options(),
        group_id=f"{group}-relay",
        partition_assignment_strategy=[_AllToOne],
        enable_auto_commit=False,
        auto_offset_reset="none",  # deleted input must be reported, never skipped
        isolation_level="read_committed",
        fetch_max_wait_ms=100,
        session_timeout_ms=SESSION_TIMEOUT_MS,
        heartbeat_interval_ms=1000,
        metadata_max_age_ms=10_000,  # so that added partitions are noticed
    )
