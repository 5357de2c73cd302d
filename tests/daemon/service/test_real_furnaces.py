"""Real plant data through the commands as a user runs them: `train --until`, `run`, `replay --from`, and `backtest`."""

import json
import shutil
import subprocess

import pandas as pd
import pytest

from tests.support.daemon import Daemon, tuyere
from tests.support.rig import assert_same
from tests.support.services import missing
from tests.support.topics import await_messages, distinct


@pytest.fixture(params=["china", "vizag"])
def plant(request, plant_data):
    return plant_data / request.param


def kcat(brokers, topic):
    if not shutil.which("kcat"):
        missing("kcat")
    return distinct(subprocess.check_output(["kcat", "-Ceq", "-b", brokers, "-t", topic], timeout=120).splitlines())


def errors(actual, last, messages, estimate):
    """The model's and persistence's errors, and the share answered. An unanswered hour counts as persistence."""
    values = pd.Series(
        {pd.Timestamp(each["time"]).tz_convert("UTC"): estimate(each)["value"] for each in messages}, dtype=float
    )
    scored = actual.notna() & last.notna()
    values = values.reindex(actual.index)[scored]
    return values.fillna(last) - actual[scored], (last - actual)[scored], values.notna().mean()


def assert_beats_persistence(truth, messages):
    for hours in (1, 2, 3):
        ours, theirs, answered = errors(
            truth.gur.shift(-hours), truth.gur, messages, lambda each, h=hours: each["gur"][f"{h}h"]
        )
        assert ours.abs().mean() < theirs.abs().mean()
        assert answered >= 0.97
    if "phosphorus" in truth:
        ours, theirs, answered = errors(
            truth.phosphorus.shift(-1), truth.phosphorus.ffill(), messages, lambda each: each["phosphorus"]
        )
        assert (ours**2).mean() < (theirs**2).mean()
        assert answered >= 0.97


@pytest.mark.timeout(900)
def test_the_daemon_publishes_what_the_backtest_shows_and_beats_persistence(plant, kafka, prefix, tmp_path):
    truth = pd.read_csv(plant / "truth.csv")
    files, start = [plant / "furnace.toml", *plant.glob("history.*")], truth.time[0][:10]
    truth.index = pd.to_datetime(truth.pop("time"), utc=True)
    store, where = ["--store", f"sqlite:///{tmp_path / 'tuyere.db'}"], ["--brokers", kafka, "--topic-prefix", prefix]

    tuyere("backtest", *files, "--from", start, "--predictions", tmp_path / "backtest.jsonl")
    backtest = [json.loads(line) for line in (tmp_path / "backtest.jsonl").read_text().splitlines()]
    tuyere("train", *files, "--until", start, *store)
    with Daemon(tmp_path, files[0], *store, *where):
        tuyere("replay", *files, "--from", start, "--speed", "max", *where)
        await_messages(kafka, f"{prefix}.predictions", len(truth) - 1)
        await_messages(kafka, f"{prefix}.recommendations", len(truth) // 24)
    live, advice = kcat(kafka, f"{prefix}.predictions"), kcat(kafka, f"{prefix}.recommendations")

    times = pd.to_datetime([message["time"] for message in live], utc=True)
    assert times.equals(pd.date_range(truth.index[0], periods=len(times), freq="h").as_unit(times.unit))
    assert len({message["time"][:10] for message in advice}) == len(advice)
    first_week = [message for message in backtest if message["model"] == backtest[0]["model"]][: 7 * 24]
    assert len(first_week) == 7 * 24
    assert_same(live[: len(first_week)], first_week)
    assert_beats_persistence(truth, live)
    assert_beats_persistence(truth, backtest)
