from functools import partial

import pytest

from tests.support.apache_kafka import JavaKafka, KafkaUnavailableError
from tests.support.rig import Rig
from tests.support.services import missing


@pytest.fixture
def make_rig(template, tmp_path, kafka, prefix):
    return partial(Rig, template, tmp_path, kafka, prefix)


@pytest.fixture
def rig(make_rig):
    return make_rig()


@pytest.fixture(scope="session")
def private_kafka(tmp_path_factory):
    """Makes a broker that a test may stop, or secure."""

    def make(**options):
        try:
            return JavaKafka(tmp_path_factory.mktemp("private-kafka"), **options)
        except KafkaUnavailableError as error:
            return missing(f"a Kafka broker of its own: {error}")

    return make
