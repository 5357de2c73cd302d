"""Checks that Kafka can be reached and signed in to, and creates Tuyere's topics."""

import asyncio
import ssl

from aiokafka import errors
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.conn import collect_hosts, create_conn
from aiokafka.protocol.metadata import MetadataRequest

from tuyere_daemon.kafka.cluster import Cluster
from tuyere_plant.clock import DAY
from tuyere_plant.errors import InputError

PARTITIONS = {"readings": 6, "predictions": 1, "recommendations": 1, "rejected": 1}
RETENTION = 30 * DAY
TIMEOUT_S = 15
KAFKA_FAULTS = (errors.KafkaError, OSError, TimeoutError)
DENIED = (errors.TopicAuthorizationFailedError, errors.GroupAuthorizationFailedError)


class UnreachableError(InputError):
    """No broker answers. Unlike a wrong password, this may pass."""


def denial(error: BaseException) -> InputError:
    subject = "group" if isinstance(error, errors.GroupAuthorizationFailedError) else "topic"
    name = f" {' '.join(map(str, error.args))}" if error.args else ""
    return InputError(f"Kafka denies access to the {subject}{name}; grant this user the rights that Tuyere needs")


async def ensure_topics(cluster: Cluster) -> None:
    await sign_in(cluster)
    admin = AIOKafkaAdminClient(**cluster.client_options(), request_timeout_ms=TIMEOUT_S * 1000)
    try:
        await admin.start()
        await _create_missing(admin, cluster)
        async with asyncio.timeout(TIMEOUT_S):
            while not await _have_leaders(admin, [cluster.topic(name) for name in PARTITIONS]):
                await asyncio.sleep(0.1)
    except KAFKA_FAULTS as error:
        raise UnreachableError(f"Kafka at {cluster.brokers} is not ready: {error!r}") from error
    finally:
        await admin.close()


async def sign_in(cluster: Cluster) -> None:
    """aiokafka's clients report every failure as "unable to bootstrap", so this connects by hand to learn the cause."""
    options = cluster.client_options()
    cause = ""
    for host, port, _ in collect_hosts(options.pop("bootstrap_servers")):
        try:
            connection = await create_conn(host, port, request_timeout_ms=5000, **options)
            try:
                await connection.send(MetadataRequest([]))
            finally:
                connection.close()
            return
        except ssl.SSLCertVerificationError as error:
            raise InputError(f"cannot verify Kafka at {host}:{port}: {error.verify_message}; check --tls-ca") from error
        except (errors.SaslAuthenticationFailed, errors.AuthenticationFailedError) as error:
            raise InputError(f"Kafka refused the password of SASL user {cluster.sasl_username}") from error
        except errors.UnsupportedSaslMechanismError as error:
            raise InputError(f"Kafka does not offer SASL mechanism {cluster.sasl_mechanism}") from error
        except (errors.KafkaError, ssl.SSLError, ConnectionResetError, TimeoutError):
            cause = "it ends the connection or stays silent; check the --tls and --sasl options"
        except OSError as error:
            cause = f"{error.strerror or error}; check --brokers"
    raise UnreachableError(f"cannot reach Kafka at {cluster.brokers}: {cause}")


async def _create_missing(admin: AIOKafkaAdminClient, cluster: Cluster) -> None:
    existing = await admin.list_topics()
    described = await admin.describe_cluster()
    if described["controller_id"] not in [broker["node_id"] for broker in described["brokers"]]:
        return  # the embedded broker has no controller, and makes a topic when first asked about it
    replicas = min(3, len(described["brokers"]))
    wanted = [
        NewTopic(cluster.topic(name), partitions, replicas, topic_configs={"retention.ms": str(RETENTION)})
        for name, partitions in PARTITIONS.items()
        if cluster.topic(name) not in existing
    ]
    outcomes = (await admin.create_topics(wanted)).topic_errors if wanted else []
    for topic, code, *_ in outcomes:
        if (error := errors.for_code(code)) not in (errors.NoError, errors.TopicAlreadyExistsError):
            failure = UnreachableError if error.retriable else InputError
            raise failure(
                f"topic {topic} is missing or hidden from this user, and Kafka refuses to create it "
                f"({error.message}); create it, or grant this user the rights that Tuyere needs"
            )


async def _have_leaders(admin: AIOKafkaAdminClient, topics: list[str]) -> bool:
    described = await admin.describe_topics(topics)
    for topic in described:
        if errors.for_code(topic["error_code"]) in DENIED:
            raise denial(errors.TopicAuthorizationFailedError(topic["topic"]))
    return all(topic["partitions"] and all(part["leader"] >= 0 for part in topic["partitions"]) for topic in described)
