import json
import re
import threading
from dataclasses import replace
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import create_engine

from tests.support.control_room import fetch, serving
from tuyere_daemon import metrics
from tuyere_daemon.store import Store, archive


def scrape(url):
    """A function from a metric's name and some labels to the values that match."""
    status, text = fetch(f"{url}/metrics")
    assert status == 200
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    return lambda name, **labels: [
        sample.value
        for sample in samples
        if sample.name == f"tuyere_{name}" and labels.items() <= sample.labels.items()
    ]


def test_the_gauges_hold_the_newest_prediction(room, url):
    values, (payload,) = scrape(url), archive.messages(room.store, "predictions", "running", last=1)
    message = json.loads(payload)
    assert values("gur_forecast_percent", furnace="running", horizon="2h") == [message["gur"]["2h"]["value"]]
    assert values("phosphorus_forecast_upper_percent", furnace="running") == [message["phosphorus"]["upper"]]
    assert values("model_info", furnace="running", model=room.model.id) == [1]
    quality = archive.reports(room.store)["running"].quality["gur_1h"]
    assert values("forecast_skill_ratio", furnace="running", target="gur_1h") == [quality["skill"]]
    assert len(values("input_drift_sigmas", furnace="running")) > 20
    assert 0 <= values("advice_age_seconds", furnace="running")[0] <= 25 * 3600


def test_a_silent_furnace_loses_its_values_and_shows_its_age(url):
    values = scrape(url)
    for name in ("gur_forecast_percent", "gur_measured_percent", "phosphorus_forecast_percent", "furnace_state"):
        assert values(name, furnace="silent") == []
    assert values("data_age_seconds", furnace="silent")[0] >= 5 * 3600
    assert values("feed_state", furnace="silent", state="silent") == [1]


def test_a_replay_has_values_and_says_that_they_are_old(url):
    values = scrape(url)
    assert len(values("gur_forecast_percent", furnace="replay")) == 3
    assert values("feed_state", furnace="replay", state="behind") == [1]


def test_an_unavailable_estimate_has_a_status_and_no_value(url):
    values = scrape(url)
    assert values("estimate_status", furnace="stopped", target="gur_1h", status="unavailable") == [1]
    assert values("gur_forecast_percent", furnace="stopped") == []


def test_a_worker_exports_only_its_own_furnaces(room):
    with serving(room.context(partitions=[1])) as url:
        values = scrape(url)
    assert (values("feed_state"), values("store_up")) == ([], [1])


def test_metrics_and_probes_answer_while_the_store_is_down(room, tmp_path):
    broken = Store(create_engine(f"sqlite:///{tmp_path / 'gone' / 'tuyere.db'}"))
    with serving(replace(room.context(), store=broken)) as url:
        values = scrape(url)
        assert fetch(f"{url}/healthz")[0] == 200
        assert fetch(f"{url}/api/furnaces") == (503, '{"error":"the store does not answer"}')
    assert (values("store_up"), values("gur_forecast_percent"), values("ready")) == ([0], [], [1])


def test_a_store_that_hangs_does_not_hang_the_scrape(room, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(metrics, "STORE_TIMEOUT_S", 0.1)
    monkeypatch.setattr(metrics.outbox, "unsent_count", lambda _: released.wait(100))
    try:
        with serving(room.context()) as url:
            assert scrape(url)("store_up") == scrape(url)("store_up") == [0]
    finally:
        released.set()


def test_the_manual_lists_every_metric(url):
    manual = (Path(__file__).parents[3] / "docs" / "monitoring.md").read_text(encoding="utf-8")
    names = {*re.findall(r"# TYPE tuyere_(\w+?)(?<!_created) ", fetch(f"{url}/metrics")[1]), *metrics.GAUGES}
    assert [name for name in names if f"`{name}`" not in manual] == []
