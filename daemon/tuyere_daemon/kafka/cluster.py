"""Where Kafka is, how to sign in, and what Tuyere's topics are called."""

import ssl
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from tuyere_plant.errors import InputError


@dataclass(frozen=True)
class Cluster:
    brokers: str
    topic_prefix: str = "tuyere"
    tls: bool = False
    tls_ca: Path | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    sasl_mechanism: str | None = None
    sasl_username: str | None = None
    sasl_password: str | None = field(default=None, repr=False)

    def topic(self, name: str) -> str:
        """The full name of `readings`, `predictions`, `recommendations` or `rejected`."""
        return f"{self.topic_prefix.rstrip('.')}.{name}"

    @cached_property
    def ssl_context(self) -> ssl.SSLContext | None:
        if not (self.tls or self.tls_ca or self.tls_cert):
            return None
        try:
            context = ssl.create_default_context(cafile=self.tls_ca)
            if self.tls_cert:
                context.load_cert_chain(self.tls_cert, self.tls_key)
        except OSError as error:
            raise InputError(f"cannot load the TLS files, which must be PEM: {error}") from error
        return context

    def client_options(self) -> dict[str, Any]:
        """Keyword arguments for any aiokafka client."""
        protocol = "SSL" if self.ssl_context else "PLAINTEXT"
        options = {"bootstrap_servers": self.brokers, "client_id": "tuyere", "ssl_context": self.ssl_context}
        if not self.sasl_mechanism:
            return options | {"security_protocol": protocol}
        return options | {
            "security_protocol": f"SASL_{protocol}",
            "sasl_mechanism": self.sasl_mechanism,
            "sasl_plain_username": self.sasl_username,
            "sasl_plain_password": self.sasl_password,
        }
