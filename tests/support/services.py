"""What a test does when a real service is not there."""

import os

import pytest


def missing(service):
    (pytest.fail if os.environ.get("TUYERE_REQUIRE_SERVICES") else pytest.skip)(f"needs {service}")
