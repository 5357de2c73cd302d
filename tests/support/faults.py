"""Faults at any size: the tests run them briefly, and `benchmarks/faults.py` at length."""

import random
import time
from contextlib import ExitStack

from tests.support.topics import create_topic, read_topic
from tests.support.waiting import wait_for
from tuyere_daemon.store import jobs, registry, states


def _consumed(rig):
    return sum(position.next_offset for position in states.positions(rig.store))


def kills(rig, count, seed):
    """`kill -9` at random moments: most while readings flow and jobs run, some while starting.

    Returns how many of them found a job of each kind unfinished.
    """
    dice, daemon, interrupted = random.Random(seed), rig.daemon(), {"advice": 0, "retraining": 0}
    create_topic(rig.brokers, rig.topic("readings"), 3)
    for number in range(count):
        with daemon:
            if dice.random() < 0.15:
                rig.send(number / count, (number + 1) / count)
                time.sleep(dice.uniform(0, 3))
            else:
                daemon.ready()
                for step in range(4):
                    rig.send((number + step / 4) / count, (number + (step + 1) / 4) / count)
                time.sleep(dice.uniform(0, 1) ** 4 * 4)
        for kind in {job.kind for job in jobs.waiting(rig.store)}:
            interrupted[kind] += 1
    with daemon:
        rig.assert_undisturbed()
        wait_for(lambda: not jobs.waiting(rig.store), "empty job queue", 300)
    assert [promotion.model_id for promotion in registry.promotions(rig.store, rig.name)] == [rig.template.model.id]
    return interrupted


def broker_outages(rig, broker, seconds):
    """Down at the start, then killed in mid-stream and down for `seconds`. One process lives through it all."""
    broker.stop()
    with rig.daemon("--patience", 5) as daemon:
        daemon.await_status("/healthz", 503)
        assert "cannot reach Kafka" in daemon.get("/readyz")[1]
        broker.start()
        daemon.ready()
        rig.send(0, 0.5)
        broker.stop()
        daemon.await_status("/healthz", 503)
        time.sleep(seconds)
        broker.start()
        rig.send(0.5, 1)
        rig.assert_undisturbed()
        daemon.await_status("/healthz")


def workers_come_and_go(rig):
    """Three workers: two join, one is frozen past its session and resumes, one leaves, and one is killed."""
    with ExitStack() as stack:
        first = stack.enter_context(rig.daemon()).ready()
        rig.send(0, 0.2)
        second, third = (stack.enter_context(rig.daemon()) for _ in range(2))
        rig.send(0.2, 0.3)
        for worker in (second, third):
            worker.ready()
        rig.send(0.3, 0.5)
        with second.frozen():
            rig.send(0.5, 0.7)
            total = sum(len(rig.messages(0, 0.7, name)) for name in rig.names)
            wait_for(lambda: _consumed(rig) == total, "takeover of the frozen worker's partitions", 240)
        rig.send(0.7, 0.8)
        assert first.stop() == 0
        rig.send(0.8, 0.9)
        third.kill()
        rig.send(0.9, 1)
        rig.assert_undisturbed(timeout=400)
        assert second.process.poll() is None
    assert not read_topic(rig.brokers, rig.topic("rejected"))
