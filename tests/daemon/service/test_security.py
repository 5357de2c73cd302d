"""TLS, mutual TLS, SASL and access rights, against a real broker."""

import psutil
import pytest
import trustme
from confluent_kafka.admin import (
    AclBinding,
    AclOperation,
    AclPermissionType,
    AdminClient,
    ResourcePatternType,
    ResourceType,
)
from cryptography.hazmat.primitives import serialization

from tests.support.daemon import Daemon, tuyere
from tests.support.rig import Rig
from tests.support.topics import await_messages, create_topic
from tuyere_plant.clock import HOUR, rfc3339

PASSWORD = "slag-notch-7431"
MECHANISMS = ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"]


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("keys"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    trustme.CA().cert_pem.write_to_path(folder / "other-ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "client.pem")
    server = authority.issue_cert("127.0.0.1")
    key = serialization.load_pem_private_key(server.private_key_pem.bytes(), None)
    pkcs8 = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (folder / "server.pem").write_bytes(pkcs8 + server.cert_chain_pems[0].bytes())
    (folder / "password").write_text(f"{PASSWORD}\n")
    return folder


@pytest.fixture(scope="module")
def broker(private_kafka, keys):
    security = "org.apache.kafka.common.security"
    plain_users = f'{security}.plain.PlainLoginModule required user_plant="{PASSWORD}";'
    settings = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": keys / "server.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": keys / "ca.pem",
        "listener.name.mutual.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": ",".join(MECHANISMS),
        "listener.name.sasl.plain.sasl.jaas.config": plain_users,
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "allow.everyone.if.no.acl.found": "true",
        "super.users": "User:ANONYMOUS",
    }
    users = []
    for mechanism in MECHANISMS[1:]:
        settings[f"listener.name.sasl.{mechanism.lower()}.sasl.jaas.config"] = (
            f"{security}.scram.ScramLoginModule required;"
        )
        users += ["--add-scram", f"{mechanism}=[name=plant,password={PASSWORD}]"]
    listeners = {"TLS": "SSL", "MUTUAL": "SSL", "SASL": "SASL_SSL"}
    with private_kafka(listeners=listeners, settings=settings, format_options=users) as running:
        yield running


@pytest.fixture
def rig(template, tmp_path, broker, prefix):
    return Rig(template, tmp_path, broker.address, prefix)


def signed_in(broker, keys, mechanism="PLAIN"):
    return [
        "--brokers",
        broker.address_of("SASL"),
        "--tls-ca",
        keys / "ca.pem",
        "--sasl-mechanism",
        mechanism,
        "--sasl-username",
        "plant",
    ]


def replay(rig, *options, **outcome):
    last_hours = rfc3339(int(rig.template.live.time[-1]) - 3 * HOUR, rig.template.furnace.zone)
    arguments = [
        *rig.files,
        *rig.template.history,
        "--from",
        last_hours,
        "--speed",
        "max",
        "--topic-prefix",
        rig.prefix,
    ]
    return tuyere("replay", *arguments, *options, **outcome)


@pytest.mark.parametrize("way", ["TLS", "MUTUAL", *MECHANISMS])
def test_the_daemon_replay_and_tail_work_over_each_secure_connection(rig, broker, keys, way):
    options = ["--brokers", broker.address_of(way), "--tls-ca", keys / "ca.pem"] if way not in MECHANISMS else []
    if way == "MUTUAL":
        options += ["--tls-cert", keys / "client.pem"]
    if way in MECHANISMS:
        options += [*signed_in(broker, keys, way), "--sasl-password-file", keys / "password"]
    where = ["--topic-prefix", rig.prefix, "--store", f"sqlite:///{rig.folder / 'new.db'}", "--log-level", "debug"]
    with Daemon(rig.folder, *rig.files, *where, *options) as daemon:
        replay(rig, *options)
        assert await_messages(broker.address, rig.topic("predictions"), 3)
        assert "GUR" in tuyere("tail", "--no-follow", "--topic-prefix", rig.prefix, *options).stdout
        assert PASSWORD not in daemon.log + daemon.get("/metrics")[1] + daemon.get("/")[1]


def refusal(rig, *options, password=PASSWORD):
    where = ["--topic-prefix", rig.prefix, "--store", rig.store_url, "--listen", "127.0.0.1:0", "--log-level", "error"]
    (line,) = tuyere(
        "run", *rig.files, *where, *options, status=2, timeout=60, env={"TUYERE_SASL_PASSWORD": password}
    ).stderr.splitlines()
    assert password not in line
    return line


@pytest.mark.parametrize("mechanism", MECHANISMS[:2])
def test_a_wrong_password_gives_one_clear_message(rig, broker, keys, mechanism):
    assert "refused the password" in refusal(rig, *signed_in(broker, keys, mechanism), password="not-the-one")


def test_certificates_are_verified_by_default(rig, broker, keys):
    assert "cannot verify Kafka" in replay(rig, "--brokers", broker.address_of("TLS"), "--tls", status=2).stderr
    wrong_name = ["--brokers", f"localhost:{broker.ports['TLS']}", "--tls-ca", keys / "ca.pem"]
    assert "Hostname mismatch" in replay(rig, *wrong_name, status=2).stderr


def test_a_missing_client_certificate_points_to_the_options(rig, broker, keys):
    options = ["--brokers", broker.address_of("MUTUAL"), "--tls-ca", keys / "ca.pem"]
    assert "check the --tls and --sasl options" in replay(rig, *options, status=2).stderr


@pytest.mark.parametrize(
    ("resource", "name", "operation", "words"),
    [
        (ResourceType.TOPIC, ".predictions", AclOperation.ALL, "denies access to the topic"),
        (ResourceType.TOPIC, ".readings", AclOperation.READ, "denies access to the topic"),
        (ResourceType.TOPIC, ".predictions", AclOperation.WRITE, "denies access to the topic"),
        (ResourceType.GROUP, "", AclOperation.ALL, "denies access to the group"),
    ],
)
def test_a_denied_permission_gives_one_clear_message(rig, broker, keys, resource, name, operation, words):
    create_topic(broker.address, rig.topic("readings"))
    create_topic(broker.address, rig.topic("predictions"))
    rig.send(0, 0.1)
    rights = [(AclOperation.ALL, AclPermissionType.ALLOW), (operation, AclPermissionType.DENY)]
    rules = [
        AclBinding(resource, rig.prefix + name, ResourcePatternType.LITERAL, "User:plant", "*", *right)
        for right in rights
    ]
    admin = AdminClient({"bootstrap.servers": broker.address})
    for outcome in admin.create_acls(rules).values():
        outcome.result(60)
    line = refusal(rig, *signed_in(broker, keys))
    assert words in line
    assert rig.prefix + name in line


def test_by_default_nothing_listens_beyond_loopback(rig):
    with rig.daemon() as daemon:
        daemon.ready()
        sockets = psutil.Process(daemon.process.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN] == ["127.0.0.1"]
    assert "[env var: TUYERE_LISTEN; default: 127.0.0.1:9410]" in " ".join(tuyere("run", "--help").stdout.split())
