import pytest

from tuyere_daemon.health import Health


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


def test_a_failure_is_unready_at_once_and_unhealthy_when_it_lasts(clock):
    health = Health(60, clock)
    health.failed("store", "down")
    assert (health.unready(), health.unhealthy()) == (["store: down"], [])
    clock.now = 60
    health.failed("store", "still down")
    assert health.unhealthy() == ["store: still down"]
    health.recovered("store")
    assert health.unready() == []


@pytest.mark.parametrize(("lag", "progress", "healthy"), [(0, False, True), (9000, True, True), (1, False, False)])
def test_lag_is_unhealthy_only_without_progress(clock, lag, progress, healthy):
    health = Health(60, clock)
    for clock.now in range(0, 100, 2):
        health.set_lag("agent", lag)
        if progress:
            health.progressed("agent")
    assert (not health.unhealthy()) == healthy


def test_a_consumer_that_stops_reporting_is_unhealthy(clock):
    health = Health(60, clock)
    health.set_lag("agent", 0)
    clock.now = 61
    assert health.unhealthy() == ["agent: its lag is unknown"]
