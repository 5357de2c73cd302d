"""The daemon on an ordinary day, with ordinary bad input."""

import json
from datetime import UTC, datetime, timedelta

from tests.support.daemon import tuyere
from tests.support.rig import Rig, assert_same
from tests.support.topics import await_messages, produce, read_topic
from tests.support.waiting import wait_for
from tuyere_daemon.store import archive, open_store, states


def test_bad_messages_are_rejected_and_the_stream_moves_on(template, tmp_path, brokers, apache_or_reason, prefix):
    rig = Rig(template, tmp_path, brokers, prefix)
    good = json.loads(rig.messages()[0])
    far_future = (datetime.now(UTC) + timedelta(days=365)).isoformat()
    bad = {
        "not JSON": b"\xff{oops",
        "unknown furnace": good | {"furnace": 'bf9"}\n{"event": "forged'},
        "too large": good | {"padding": "x" * 200_000},
        "nested too deeply": b"[" * 50_000,
        "with an offset": good | {"time": "2020-01-21 00:00"},
        "none of the tags": good | {"values": {"typo": 1}},
        "in the future": good | {"time": far_future},
        "Expecting value": None,
    }
    with rig.daemon() as daemon:
        daemon.ready()
        rig.send(0, 0.5)
        produce(brokers, rig.topic("readings"), bad.values(), key=rig.name)
        rig.send(0.5, 1)
        rig.assert_undisturbed()
        rejected = await_messages(brokers, rig.topic("rejected"), len(bad))
        if brokers != apache_or_reason:  # the embedded broker spreads them over four partitions
            rejected.sort(key=lambda message: message["offset"])
        for words, message in zip(bad, rejected, strict=True):
            assert words in message["reason"]
            assert message["topic"] == rig.topic("readings")
        assert [message["offset"] - rejected[0]["offset"] for message in rejected] == list(range(len(bad)))
        assert daemon.metric("tuyere_readings_total", furnace=rig.name) == len(rig.readings[rig.name])
        assert "bf9" not in daemon.get("/metrics")[1]
        assert not daemon.events("forged")

        second = rig.daemon().start()
        assert second.process.wait(60) == 2
        assert "another daemon is using" in second.log

        assert daemon.stop() == 0
        assert daemon.events("stopped")
    assert len(read_topic(brokers, rig.topic("predictions"))) == len(rig.undisturbed()[0])


def test_every_compression_is_read(rig):
    with rig.daemon() as daemon:
        daemon.ready()
        for quarter, codec in enumerate(["gzip", "snappy", "lz4", "zstd"]):
            rig.send(quarter / 4, (quarter + 1) / 4, **{"compression.type": codec, "linger.ms": 100})
        rig.assert_undisturbed()


def test_without_a_model_it_serves_degraded_estimates(template, tmp_path, brokers, prefix):
    rig = Rig(template, tmp_path, brokers, prefix, days=0.5)
    rig.store_url = f"sqlite:///{tmp_path / 'empty.db'}"
    with rig.daemon() as daemon:
        daemon.ready()
        rig.send()
        last = await_messages(brokers, rig.topic("predictions"), 13)[-1]
    assert last["model"] == "untrained"
    for estimate in (*last["gur"].values(), last["phosphorus"]):
        assert estimate["status"] == "degraded"
        assert estimate["lower"] < estimate["value"] < estimate["upper"]


def test_a_silent_furnace_closes_its_last_hour_and_holds_no_other_back(make_rig):
    rig = make_rig(furnaces=2, grace="PT3S")
    silent, busy = rig.names
    messages = [json.loads(message) for message in rig.messages(0, 0.3, silent)]
    while not (messages[-1]["time"].endswith(":00:00+00:00") and "top_gas_h2" in messages[-1]["values"]):
        messages.pop()
    del messages[-1]["values"]["top_gas_h2"]  # the hour now waits for this tag
    with rig.daemon() as daemon:
        daemon.ready()
        produce(rig.brokers, rig.topic("readings"), messages, key=silent)
        produce(rig.brokers, rig.topic("readings"), rig.messages(name=busy), key=busy)

        def last_hours():
            published = map(json.loads, read_topic(rig.brokers, rig.topic("predictions")))
            return {message["furnace"]: message["time"] for message in published}

        expected = {silent: messages[-1]["time"], busy: json.loads(rig.messages(name=busy)[-1])["time"]}
        wait_for(lambda: last_hours() == expected, "closing by the wall clock", every=0.5)
    stored = archive.readings(rig.store, rig.furnaces[silent])
    assert not stored.present[-1].any(), "the closing is stored as an input"


def test_a_restore_picks_up_every_reading_since_the_backup(make_rig, store_url, tmp_path):
    rig = make_rig(store_url)
    restored = f"sqlite:///{tmp_path / 'restored.db'}"
    with rig.daemon() as daemon:
        daemon.ready()
        rig.send(0, 0.4)
        tuyere("backup", tmp_path / "backup.db", "--store", rig.store_url)
        rig.send(0.4, 1)
        rig.assert_undisturbed()
        assert daemon.stop() == 0
    tuyere("restore", tmp_path / "backup.db", "--store", restored)
    before, rig.store_url, after = rig.store, restored, open_store(restored)
    assert states.positions(after) != states.positions(before)
    with rig.daemon():
        wait_for(lambda: sorted(states.positions(after)) == sorted(states.positions(before)), "catching up")
    kept, rebuilt = (archive.messages(store, "predictions", rig.name) for store in (before, after))
    assert_same([json.loads(message) for message in rebuilt], [json.loads(message) for message in kept])


def test_a_trial_cannot_feed_the_production_store(rig):
    with rig.daemon() as daemon:
        daemon.ready()
    refusal = tuyere("run", *rig.files, "--store", rig.store_url, "--topic-prefix", "trial", status=2)
    assert "give a trial its own --store" in refusal.stderr
