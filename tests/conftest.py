"""Real services, started once and shared. With TUYERE_REQUIRE_SERVICES set, a missing one fails instead of skipping."""

import os
import uuid
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.apache_kafka import KafkaUnavailableError, apache_kafka
from tests.support.postgres import Postgres, postgres_programs
from tests.support.services import missing


@pytest.fixture(scope="session")
def apache_or_reason(tmp_path_factory):
    with ExitStack() as stack:
        try:
            found = stack.enter_context(apache_kafka(tmp_path_factory.mktemp("kafka")))
        except KafkaUnavailableError as error:
            found = error
        yield found


@pytest.fixture(scope="session")
def kafka(apache_or_reason):
    """The address of Apache Kafka."""
    if isinstance(apache_or_reason, Exception):
        missing(f"Apache Kafka: no Docker engine runs, and {apache_or_reason}")
    return apache_or_reason


@pytest.fixture(scope="session")
def brokers(request, apache_or_reason):
    """The address of Apache Kafka, or else of the embedded broker."""
    if isinstance(apache_or_reason, str) or os.environ.get("TUYERE_REQUIRE_SERVICES"):
        yield request.getfixturevalue("kafka")
    else:
        from tuyere_daemon.demo.broker import embedded_broker

        with embedded_broker() as address:
            yield address


@pytest.fixture
def prefix():
    """A topic prefix that no other test uses."""
    return f"t{uuid.uuid4().hex[:10]}"


@pytest.fixture(scope="session")
def postgres():
    if not postgres_programs():
        missing("PostgreSQL: its server is not installed")
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def store_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'tuyere.db'}"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(scope="session")
def plant_data():
    """A folder with a subfolder for each real furnace: furnace.toml, history.* and truth.csv."""
    if not os.environ.get("TUYERE_PLANT_DATA"):
        pytest.skip("needs real plant data: set TUYERE_PLANT_DATA")
    return Path(os.environ["TUYERE_PLANT_DATA"]).resolve()


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    from tests.support.rig import Template

    return Template(tmp_path_factory.mktemp("template"))
