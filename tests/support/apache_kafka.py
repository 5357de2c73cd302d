"""Apache Kafka 4 on loopback: in a container where Docker runs, else from Maven's jars on the local Java."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from tests.support.waiting import free_port, is_listening, wait_for

IMAGE = "apache/kafka:4.1.2"
POM = Path(__file__).with_name("kafka-pom.xml")
JARS = Path(__file__).parents[2] / ".cache" / "kafka-4.1.2"
CLUSTER_ID = "dHV5ZXJlLXRlc3QtYnJva2"


class KafkaUnavailableError(Exception):
    pass


def fetch_jars():
    if not (shutil.which("java") and (JARS.exists() or shutil.which("mvn"))):
        raise KafkaUnavailableError("Java 17 and Maven are not both installed")
    JARS.parent.mkdir(exist_ok=True)
    with FileLock(f"{JARS}.lock"):
        if not JARS.exists():
            partial = JARS.with_name("kafka-partial")
            command = ["mvn", "-q", "-B", "-f", POM, "dependency:copy-dependencies", f"-DoutputDirectory={partial}"]
            fetched = subprocess.run(command, capture_output=True, text=True, check=False)
            if fetched.returncode:
                raise KafkaUnavailableError(f"Maven could not fetch the broker: {fetched.stdout[-600:]}")
            partial.rename(JARS)


class JavaKafka:
    """A one-node KRaft cluster that a test can stop and start. `listeners` maps further names to protocols."""

    def __init__(self, folder, listeners=None, settings=None, format_options=()):
        fetch_jars()
        protocols = {"OPEN": "PLAINTEXT", "CONTROLLER": "PLAINTEXT"} | (listeners or {})
        self.ports = {name: free_port() for name in protocols}
        self.address = self.address_of("OPEN")
        self._config, self._log = folder / "server.properties", folder / "broker.log"
        self._process = None
        defaults = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@{self.address_of('CONTROLLER')}",
            "controller.listener.names": "CONTROLLER",
            "inter.broker.listener.name": "OPEN",
            "listeners": ",".join(f"{name}://{self.address_of(name)}" for name in protocols),
            "listener.security.protocol.map": ",".join(f"{name}:{kind}" for name, kind in protocols.items()),
            "log.dirs": folder / "data",
            "auto.create.topics.enable": "false",
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 1000,
            "offsets.topic.num.partitions": 1,
            "offsets.topic.replication.factor": 1,
            "transaction.state.log.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "broker.session.timeout.ms": 4000,
            "broker.heartbeat.interval.ms": 500,
        }
        self._config.write_text("".join(f"{key}={value}\n" for key, value in (defaults | (settings or {})).items()))
        formatting = ["format", "--cluster-id", CLUSTER_ID, "--config", self._config, *format_options]
        subprocess.run(self._java("kafka.tools.StorageTool", *formatting), check=True, capture_output=True)

    def address_of(self, listener):
        return f"127.0.0.1:{self.ports[listener]}"

    def _java(self, *arguments):
        quick_start = ["-Xmx768m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Djava.net.preferIPv4Stack=true"]
        return ["java", *quick_start, "-cp", f"{JARS}{os.sep}*", *arguments]

    def start(self):
        with self._log.open("ab") as log:
            self._process = subprocess.Popen(self._java("kafka.Kafka", self._config), stdout=log, stderr=log)

        def is_up():
            assert self._process.poll() is None, self._log.read_text()
            return is_listening(self.ports["OPEN"])

        wait_for(is_up, "Kafka listener")

    def stop(self):
        self._process.kill()
        self._process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


def docker_runs():
    return shutil.which("docker") and subprocess.run(["docker", "info"], capture_output=True).returncode == 0


@contextmanager
def container_kafka():
    from testcontainers.core.container import DockerContainer

    port = free_port()
    container = DockerContainer(IMAGE).with_bind_ports(9092, ("127.0.0.1", port))
    container.with_envs(
        KAFKA_NODE_ID="1",
        KAFKA_PROCESS_ROLES="broker,controller",
        KAFKA_LISTENERS="OPEN://:9092,INNER://:9094,CONTROLLER://:9093",
        KAFKA_ADVERTISED_LISTENERS=f"OPEN://127.0.0.1:{port},INNER://localhost:9094",
        KAFKA_LISTENER_SECURITY_PROTOCOL_MAP="OPEN:PLAINTEXT,INNER:PLAINTEXT,CONTROLLER:PLAINTEXT",
        KAFKA_INTER_BROKER_LISTENER_NAME="INNER",
        KAFKA_CONTROLLER_LISTENER_NAMES="CONTROLLER",
        KAFKA_CONTROLLER_QUORUM_VOTERS="1@localhost:9093",
        KAFKA_AUTO_CREATE_TOPICS_ENABLE="false",
        KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS="0",
        KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR="1",
        KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR="1",
        KAFKA_TRANSACTION_STATE_LOG_MIN_ISR="1",
    )
    with container:
        wait_for(lambda: b"Kafka Server started" in container.get_logs()[0], "Kafka container")
        yield f"127.0.0.1:{port}"


@contextmanager
def apache_kafka(folder):
    """Yields the broker's address."""
    if docker_runs():
        with container_kafka() as address:
            yield address
    else:
        with JavaKafka(folder) as broker:
            yield broker.address
