import asyncio
import json
import socket
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from tests.support.topics import read_topic
from tuyere_daemon.cli import tuyere
from tuyere_daemon.commands.simulate import live_start
from tuyere_plant.clock import DAY
from tuyere_plant.errors import InputError
from tuyere_plant.native import encode_readings
from tuyere_simulator import replay as replaying
from tuyere_simulator.export import write_simulation
from tuyere_simulator.furnace import START
from tuyere_simulator.history import simulate_history


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulation")
    write_simulation(folder, days=3, seed=0)
    return [folder / "furnace.toml", *folder.glob("*.csv")]


@pytest.fixture
def silent_server():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"127.0.0.1:{server.getsockname()[1]}"


def run(*arguments):
    result = CliRunner().invoke(tuyere, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_replay_makes_the_topic_and_sends_what_arrived_since_the_date(files, brokers, prefix):
    output = run("replay", *files, "--from", "2020-01-03", "--brokers", brokers, "--topic-prefix", prefix)
    furnace, readings = simulate_history(3, seed=0)
    expected = list(encode_readings(furnace, readings.split(START + 2 * DAY)[1]))
    assert read_topic(brokers, f"{prefix}.readings") == expected
    assert f"Sent {len(expected)} messages" in output


def test_replay_injects_disorder_when_asked(files, brokers, prefix):
    run("replay", *files, "--duplicate", 1, "--malformed", 1, "--brokers", brokers, "--topic-prefix", prefix)
    assert len(read_topic(brokers, f"{prefix}.readings")) == 3 * len(simulate_history(3, seed=0)[1])


def test_a_live_simulation_feeds_every_furnace_on_from_its_history(tmp_path, brokers, prefix):
    options = ("--days", 1, "--furnaces", 3, "--live", 1, "--speed", 500_000)
    run("simulate", "--out", tmp_path, *options, "--brokers", brokers, "--topic-prefix", prefix)
    messages = [json.loads(payload) for payload in read_topic(brokers, f"{prefix}.readings")]
    for name in ("sim1", "sim2", "sim3"):
        sent = [message for message in messages if message["furnace"] == name and "blast_volume" in message["values"]]
        last_written = (tmp_path / name / "process.csv").read_text().splitlines()[-1].split(",")[0]
        assert len(sent) == 3 * 144
        assert (datetime.fromisoformat(sent[0]["time"]) - datetime.fromisoformat(last_written)).total_seconds() == 600
        assert datetime.fromisoformat(sent[-1]["time"]) < datetime.now(UTC)


@pytest.mark.parametrize("speed", [0.5, 1, 60, None])
def test_a_live_feed_never_overtakes_the_wall_clock(speed):
    now = START + 1234
    finished = now + (5 * DAY / speed if speed else 0)
    assert live_start(now, 5, speed) + 5 * DAY <= finished
    assert live_start(now, 5, 1) == now


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--speed", "fast"], "must be"),
        (["--speed", "0"], "must be"),
        (["--speed", "nan"], "must be"),
        (["--from", "2021-01-01"], "history runs from 2020-01-01"),
        (["--from", "soon"], "not a date"),
    ],
)
def test_bad_options_are_refused_before_connecting(files, silent_server, options, cause):
    with pytest.raises(InputError, match=cause):
        run("replay", *files, *options, "--brokers", silent_server)


def test_a_broker_that_never_answers_ends_the_replay_with_a_message(monkeypatch, silent_server):
    monkeypatch.setattr(replaying, "ACKNOWLEDGEMENT_SECONDS", 0.3)
    options = {"bootstrap_servers": silent_server}
    with pytest.raises(InputError, match="could not send"):
        asyncio.run(replaying.replay(*simulate_history(1), options, "readings", None, lambda *_: None))
