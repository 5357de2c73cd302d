"""After each fault, the output equals that of an undisturbed run."""

import resource
import sys

import pytest

from tests.support import faults
from tests.support.rig import Rig
from tests.support.topics import await_messages
from tests.support.waiting import wait_for
from tuyere_daemon.store import open_store, registry, schema
from tuyere_plant.native import parse_time


def test_kill_9_loses_and_repeats_nothing(make_rig):
    rig = make_rig(days=6, retrain="P2D")
    interrupted = faults.kills(rig, 4, seed=1)
    assert interrupted["retraining"]
    assert len(registry.entries(rig.store, rig.name)) > 1


def test_it_waits_for_a_broker_that_is_down(template, tmp_path, private_kafka, prefix):
    with private_kafka() as broker:
        faults.broker_outages(Rig(template, tmp_path, broker.address, prefix), broker, seconds=0)


def test_workers_share_furnaces_and_survive_each_other(make_rig, postgres):
    faults.workers_come_and_go(make_rig(postgres.new_database(), furnaces=8))


def test_it_waits_for_a_database_that_restarts(make_rig, postgres):
    rig = make_rig(postgres.new_database())
    with rig.daemon("--patience", 5) as daemon:
        daemon.ready()
        rig.send(0, 0.5)
        postgres.stop()
        try:
            rig.send(0.5, 1)
            daemon.await_status("/healthz", 503)
        finally:
            postgres.start()
        rig.assert_undisturbed()
        daemon.await_status("/healthz")


@pytest.mark.skipif(sys.platform != "linux", reason="limits the file size of a running process")
def test_a_full_disk_fails_the_health_check_and_loses_nothing(rig):
    with rig.daemon("--patience", 5) as daemon:
        daemon.ready()
        roomy = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (20_000, resource.RLIM_INFINITY))
        rig.send()
        wait_for(lambda: "no progress" in daemon.get("/healthz")[1], "failing health check")
        assert daemon.get("/healthz")[0] == 503
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, roomy)
        rig.assert_undisturbed()
        daemon.await_status("/healthz")


def test_a_crashed_agent_ends_the_process(rig):
    with rig.daemon() as daemon:
        daemon.ready()
        with rig.store.engine.begin() as connection:
            # The agent's next insert collides with this row.
            row = {
                "furnace": rig.name,
                "last_time": rig.template.start - 12 * 3_600_000,
                "first_time": 0,
                "payload": b"",
            }
            connection.execute(schema.hours.insert(), row)
        rig.send(0, 0.01)
        assert daemon.process.wait(60) == 1
        assert "IntegrityError" in daemon.events("crashed")[0]["exception"]


def test_a_failed_job_is_reported_and_retried_while_predictions_go_on(rig):
    job = {"furnace": rig.name, "kind": "advice", "time": rig.template.start - 86_400_000, "readings_seq": 0}
    with rig.store.engine.begin() as connection:
        connection.execute(schema.jobs.insert(), job | {"attempts": 0, "not_before": 0, "hour": b"damaged"})
    with rig.daemon() as daemon:
        daemon.ready()
        rig.send()
        rig.assert_undisturbed()
        wait_for(lambda: daemon.metric("tuyere_jobs_total", kind="advice", outcome="failed") >= 2, "second attempt")
        assert daemon.events("job failed, and will be tried again")
        assert daemon.get("/healthz")[0] == 200


def test_a_promotion_takes_effect_at_the_hour_that_it_records(make_rig):
    rig = make_rig(days=10, retrain="P3D", pinned=False)
    rig.store_url = f"sqlite:///{rig.folder / 'untrained.db'}"
    with rig.daemon() as daemon:
        daemon.ready()
        rig.send(0, 0.7)
        wait_for(lambda: "is live" in daemon.log, "first model", 240)
        rig.send(0.7, 1)
        published = await_messages(rig.brokers, rig.topic("predictions"), 241)
    promotions = registry.promotions(open_store(rig.store_url), rig.name)
    for message in published:
        end = parse_time(message["time"])
        live = [promotion.model_id for promotion in promotions if promotion.first_hour <= end]
        assert message["model"] == (live[-1] if live else "untrained")
    assert published[-1]["model"] != published[0]["model"]
