from dataclasses import replace
from datetime import timedelta

import pytest

from tuyere_daemon.standing import Standing
from tuyere_daemon.store.headlines import Headline
from tuyere_daemon.store.records import FurnaceState
from tuyere_plant.clock import HOUR, MINUTE
from tuyere_plant.furnace_file import parse_furnace
from tuyere_simulator.tags import furnace_file

NOW = 500_000 * HOUR
FURNACE = parse_furnace(furnace_file("bf", "UTC"))


def standing(heard, published, hour, furnace=FURNACE):
    """Each time is in minutes before now."""
    state = FurnaceState("bf", heard_at=None if heard is None else NOW - heard * MINUTE)
    latest = None if hour is None else Headline(NOW - hour * MINUTE, NOW - published * MINUTE, b"")
    return Standing(furnace, state, latest, NOW)


@pytest.mark.parametrize(
    ("heard", "published", "hour", "feed"),
    [
        pytest.param(1, 30, 30, "live", id="a ten-minute feed"),
        pytest.param(62, 62, 107, "live", id="an hourly feed that delivers 45 minutes late"),
        pytest.param(0, 0, 3_000_000, "behind", id="a replay"),
        pytest.param(0, 0, -120, "ahead", id="local time sent as UTC"),
        pytest.param(5, 200, 200, "stalled", id="only the lab still reports"),
        pytest.param(81, 20, 30, "silent", id="a dead link whose last hour the wall clock closed"),
        pytest.param(81, 81, 3_000_000, "silent", id="a replay that has ended"),
        pytest.param(None, None, None, "waiting", id="never heard"),
        pytest.param(None, 0, 0, "waiting", id="only imported"),
        pytest.param(1, None, None, "waiting", id="first hour still open"),
    ],
)
def test_a_feed_is_judged_by_both_clocks(heard, published, hour, feed):
    found = standing(heard, published, hour)
    assert (found.feed, found.expired) == (feed, feed in ("stalled", "silent", "waiting"))


def test_a_longer_grace_period_delays_expiry():
    assert standing(90, 90, 100, replace(FURNACE, grace=timedelta(minutes=30))).feed == "live"
