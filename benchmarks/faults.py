"""The long run of the fault cases that the tests run briefly: `python -m benchmarks.faults [CASE]...`.

Each case fails loudly unless the output equals an undisturbed run's.
"""

import time
import uuid
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil

from tests.support import faults
from tests.support.apache_kafka import JavaKafka
from tests.support.postgres import Postgres
from tests.support.rig import Rig, Template
from tests.support.topics import distinct, read_topic
from tests.support.waiting import wait_for
from tuyere_simulator.scenario import Scenario

YEARS = 10


def kills(make_rig, _, count, seed):
    rig = make_rig(days=count / 2, retrain="P7D")
    interrupted = faults.kills(rig, count, seed)
    sent = read_topic(rig.brokers, rig.topic("predictions"))
    hours = len(distinct(sent))
    return (
        f"{count} kills over {hours} hours, {len(sent) - hours} sent twice; kills with a job unfinished: {interrupted}"
    )


def outage(make_rig, broker, *_):
    faults.broker_outages(make_rig(days=7), broker, seconds=180)
    return "down at the start, then for three minutes"


def workers(make_rig, *_):
    with Postgres() as server:
        faults.workers_come_and_go(make_rig(server.new_database(), furnaces=50, days=7))
    return "three workers, 50 furnaces, a week"


def memory(make_rig, *_):
    rig, sizes = make_rig(days=365 * YEARS, advice=False), []
    with rig.daemon() as daemon:
        daemon.ready()
        for year in range(YEARS):
            rig.send(year / YEARS, (year + 1) / YEARS)
            sent = int((year + 1) / YEARS * len(rig.readings[rig.name]))
            wait_for(lambda sent=sent: daemon.metric("tuyere_readings_total") == sent, "the year's readings", 600, 1)
            sizes.append(round(psutil.Process(daemon.process.pid).memory_info().rss / 1e6))
    size = (rig.folder / "tuyere.db").stat().st_size / 1e6 / YEARS
    return f"MB resident after each year: {sizes}; the store grew {size:.0f} MB a year"


CASES = {case.__name__: case for case in (kills, outage, workers, memory)}


@click.command()
@click.argument("cases", nargs=-1, type=click.Choice(list(CASES)))
@click.option("--kills", "count", default=200)
@click.option("--seed", default=5)
def main(cases, count, seed):
    with TemporaryDirectory() as scratch, JavaKafka(Path(scratch)) as broker:
        template = Template(Path(scratch) / "furnace", 30, 365 * YEARS, seed, Scenario(samples_per_hour=1))
        for name in cases or CASES:
            (folder := Path(scratch) / name).mkdir()
            started, make_rig = (
                time.monotonic(),
                partial(Rig, template, folder, broker.address, f"f{uuid.uuid4().hex[:8]}"),
            )
            print(
                f"{name}: passed; {CASES[name](make_rig, broker, count, seed)} ({time.monotonic() - started:.0f} s)",
                flush=True,
            )


if __name__ == "__main__":
    main()
