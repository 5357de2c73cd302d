import json

import click

from tests.support.daemon import COMMAND, tuyere
from tests.support.programs import running
from tests.support.topics import create_topic, produce
from tests.support.waiting import free_port, wait_for
from tuyere_daemon.lines import describe


def prediction(furnace="bf1", hour=9, **estimate):
    estimate = {"value": 47.91, "lower": 47.12, "upper": 48.6, "status": "good"} | estimate
    return {
        "schema": 1,
        "id": f"{furnace}/{hour}",
        "furnace": furnace,
        "time": f"2021-10-01T{hour:02}:00:00+05:30",
        "state": "running",
        "model": "m",
        "measured": {"gur": 47.8},
        "gur": dict.fromkeys(("1h", "2h", "3h"), estimate),
        "phosphorus": {"value": 0.146, "lower": 0.131, "upper": 0.165, "sd": 0.01, "status": "good"},
    }


def test_a_line_gives_each_estimate_with_its_interval():
    assert click.unstyle(describe(prediction())) == (
        "2021-10-01 09:00+05:30  bf1  running     GUR 47.8 %  +1h 47.9 (47.1-48.6)  +2h 47.9 (47.1-48.6)  "
        "+3h 47.9 (47.1-48.6)  P 0.146 (0.131-0.165)"
    )


def test_an_unavailable_estimate_shows_its_reason_once_and_no_control_character():
    message = prediction(value=None, lower=None, upper=None, status="unavailable", reason="no\nvalid\rGUR")
    line = click.unstyle(describe(message))
    assert line.endswith("+1h -  +2h -  +3h -  P 0.146 (0.131-0.165)  [GUR unavailable: no valid GUR]")


def test_tail_prints_a_furnaces_last_messages_and_then_new_ones(kafka, prefix, tmp_path):
    topic = f"{prefix}.predictions"
    create_topic(kafka, topic, partitions=3)
    produce(kafka, topic, [prediction("bf1", hour) for hour in range(4)], key="bf1")
    produce(kafka, topic, [prediction("bf2", hour) for hour in range(4)], key="bf2")
    options = ["--brokers", kafka, "--topic-prefix", prefix, "--furnace", "bf1", "-n", 2, "--json"]
    with running([*COMMAND, "tail", "predictions", *options], tmp_path / "log") as output:
        wait_for(lambda: "bf1/3" in output(), output)
        produce(kafka, topic, [b"junk", None, {"other": 1}, prediction("bf1", 4)], key="bf1")
        lines = wait_for(lambda: "bf1/4" in output() and output(), output).splitlines()
    assert [json.loads(line).get("id") for line in lines if "bf1/" in line] == ["bf1/2", "bf1/3", "bf1/4"]
    assert sum("not a Tuyere message" in line for line in lines) == 3
    assert len(lines) == 6


def test_a_missing_topic_or_broker_gives_one_clear_message(kafka, prefix):
    assert "check --topic-prefix" in tuyere("tail", "--brokers", kafka, "--topic-prefix", prefix, status=2).stderr
    assert "cannot reach Kafka" in tuyere("tail", "--brokers", f"127.0.0.1:{free_port()}", status=2).stderr
