"""Prometheus, the schemas and the subscribers, against a running `tuyere demo`."""

import json
import re
import sys
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import pytest
import yaml
from jsonschema import Draft202012Validator, FormatChecker, ValidationError

from tests.support.control_room import fetch, fetch_json
from tests.support.daemon import COMMAND, tuyere
from tests.support.programs import program, promtool, running
from tests.support.topics import await_messages, produce, read_topic
from tests.support.waiting import free_port, is_listening, wait_for
from tuyere_plant.native import parse_time

ROOT = Path(__file__).parents[2]
TOKEN = "correct-horse-battery-staple"


class Demo(NamedTuple):
    address: str
    brokers: str


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    address, log = f"127.0.0.1:{free_port()}", tmp_path_factory.mktemp("demo") / "log"
    command = ["env", f"TUYERE_TOKEN={TOKEN}", *COMMAND, "demo", "--hours", 720, "--pace", 0.3, "--listen", address]
    with running(command, log) as output:
        wait_for(lambda: "ADVICE" in output(), output, timeout=300)
        brokers = re.search(r"-b (\S+)", output())[1]
        produce(brokers, "tuyere.readings", [b"\x1b[2J not a reading"])
        await_messages(brokers, "tuyere.rejected", 1)
        yield Demo(address, brokers)


@pytest.fixture(scope="module")
def ask_prometheus(demo, tmp_path_factory):
    """Prometheus with the shipped settings and rules, but the demo's address and a faster scrape."""
    folder, port = tmp_path_factory.mktemp("prometheus"), free_port()
    settings = yaml.safe_load((ROOT / "deploy/prometheus/prometheus.yml").read_text())
    settings["global"]["scrape_interval"] = "1s"
    settings["rule_files"] = [str(ROOT / "deploy/prometheus" / name) for name in settings["rule_files"]]
    (job,) = settings["scrape_configs"]
    del job["dns_sd_configs"]
    job |= {"static_configs": [{"targets": [demo.address]}], "authorization": {"credentials": TOKEN}}
    (folder / "prometheus.yml").write_text(yaml.safe_dump(settings))
    options = [f"--config.file={folder}/prometheus.yml", f"--storage.tsdb.path={folder}/data"]
    api = f"http://127.0.0.1:{port}/api/v1"
    with running([program("prometheus"), *options, f"--web.listen-address=127.0.0.1:{port}"], folder / "log") as output:
        wait_for(lambda: is_listening(port) and fetch(f"{api}/labels")[0] == 200, output)
        yield lambda query: fetch_json(f"{api}/query?{urlencode({'query': query})}")["data"]["result"]


def test_the_metrics_pass_promtool(demo):
    status, text = fetch(f"http://{demo.address}/metrics", Authorization=f"Bearer {TOKEN}")
    assert status == 200
    assert "tuyere_gur_forecast_percent" in text
    assert promtool("check", "metrics", text=text) == ""


@pytest.mark.parametrize("name", ["furnace", "quality", "service"])
def test_every_panel_query_returns_data(ask_prometheus, name):
    panels = json.loads((ROOT / f"deploy/grafana/dashboards/{name}.json").read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    empty = [query.replace("$furnace", "sim").replace("$__rate_interval", "1m") for query in queries]
    assert len(empty) >= len(panels) > 5

    def all_answered():
        empty[:] = [query for query in empty if all(row["value"][1] == "NaN" for row in ask_prometheus(query))]
        return not empty

    wait_for(all_answered, lambda: f"data for {empty}", every=0.5)


def test_every_metric_that_an_alert_names_is_exported(ask_prometheus):
    names = set(re.findall(r"tuyere_\w+", (ROOT / "deploy/prometheus/alerts.yml").read_text()))
    assert len(names) > 10
    for name in names:
        wait_for(lambda name=name: ask_prometheus(name), name)


@pytest.mark.parametrize("topic", ["readings", "predictions", "recommendations", "rejected"])
def test_real_messages_fit_the_schemas_and_the_asyncapi_document(demo, topic):
    formats = FormatChecker([])
    formats.checks("date-time")(parse_time)
    api = json.loads((ROOT / "docs/schemas/asyncapi.json").read_text())
    (described,) = api["channels"][topic]["messages"].values()
    schema = json.loads((ROOT / f"docs/schemas/{topic}.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    messages = [json.loads(each) for each in read_topic(demo.brokers, f"tuyere.{topic}")[:100] if each[:1] == b"{"]
    assert messages
    for rules in (schema, described["payload"] | {"components": api["components"]}):
        validator = Draft202012Validator(rules, format_checker=formats)
        for message in messages:
            validator.validate(message)
        with pytest.raises(ValidationError):
            validator.validate(dict(list(messages[0].items())[1:]))


def test_the_example_subscriber_prints_predictions(demo, tmp_path):
    with running([sys.executable, ROOT / "examples/subscribe.py", demo.brokers], tmp_path / "log") as output:
        found = wait_for(lambda: re.search(r"^sim (\S+) (\d+\.\d+) (good|degraded)$", output(), re.MULTILINE), output)
    published = {each["time"]: each for each in await_messages(demo.brokers, "tuyere.predictions", 1)}
    assert float(found[2]) == published[found[1]]["gur"]["1h"]["value"]


def test_tail_shows_advice_and_refusals_as_plain_lines(demo):
    lines = tuyere("tail", "recommendations", "rejected", "--brokers", demo.brokers, "--no-follow", "-n", 1).stdout
    assert re.search(r"^2020-\S+ 02:00\+00:00  sim  ADVICE +(Hold|Move): ", lines, re.MULTILINE)
    assert re.search(r"^REJECTED  tuyere.readings partition \d offset \d+: not JSON", lines, re.MULTILINE)
    assert len(lines.splitlines()) == 2
