"""The options of every command that talks to Kafka."""

import os
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from tuyere_daemon.commands.options import INPUT_FILE, service_option
from tuyere_daemon.kafka.cluster import Cluster
from tuyere_plant.errors import InputError

_OPTIONS: dict[str, dict[str, Any]] = {
    "brokers": {"default": "127.0.0.1:9092", "metavar": "HOST:PORT", "help": "Kafka brokers, comma-separated."},
    "topic_prefix": {"default": "tuyere", "help": "Start of the four topic names."},
    "tls": {"is_flag": True, "help": "Use TLS, verified against the system's authorities."},
    "tls_ca": {"type": INPUT_FILE, "help": "Use TLS, verified against this authority."},
    "tls_cert": {"type": INPUT_FILE, "help": "Client certificate for mutual TLS."},
    "tls_key": {"type": INPUT_FILE, "help": "Its private key."},
    "sasl_mechanism": {"type": click.Choice(["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"]), "help": "Use SASL."},
    "sasl_username": {"help": "SASL user."},
    "sasl_password_file": {"type": INPUT_FILE, "help": "File with the password; or set TUYERE_SASL_PASSWORD."},
}


def kafka_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and passes them to the command as one `cluster` argument."""

    @wraps(command)
    def with_cluster(**arguments: Any) -> None:
        command(cluster=_cluster(**{name: arguments.pop(name) for name in _OPTIONS}), **arguments)

    decorated: Callable[..., None] = with_cluster
    for name, details in reversed(_OPTIONS.items()):
        decorated = service_option(f"--{name.replace('_', '-')}", **details)(decorated)
    return decorated


def _cluster(sasl_password_file: Path | None, **options: Any) -> Cluster:
    password = os.environ.get("TUYERE_SASL_PASSWORD")
    if sasl_password_file:
        password = sasl_password_file.read_text(encoding="utf-8-sig").rstrip("\r\n")
    cluster = Cluster(sasl_password=password, **options)
    if not all(re.fullmatch(r"[\w.\-\[\]:]+:\d{1,5}", broker.strip()) for broker in cluster.brokers.split(",")):
        raise InputError("--brokers must be HOST:PORT, or several joined by commas")
    if not re.fullmatch(r"[A-Za-z0-9._-]{1,200}", cluster.topic_prefix):
        raise InputError("--topic-prefix may hold only letters, digits, dots, dashes and underscores")
    sasl = (cluster.sasl_mechanism, cluster.sasl_username, password)
    if any(sasl) and not all(sasl):
        raise InputError(
            "SASL needs --sasl-mechanism, --sasl-username, and TUYERE_SASL_PASSWORD or --sasl-password-file"
        )
    if cluster.tls_key and not cluster.tls_cert:
        raise InputError("--tls-key needs --tls-cert")
    return cluster
