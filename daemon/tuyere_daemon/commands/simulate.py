"""`tuyere simulate`."""

import math
import time
from dataclasses import replace
from pathlib import Path

import click

from tuyere_daemon.commands.kafka_options import kafka_options
from tuyere_daemon.commands.progress import progress_bar
from tuyere_daemon.commands.replay import parse_speed, send
from tuyere_daemon.kafka.cluster import Cluster
from tuyere_plant.clock import DAY, HOUR, SECOND
from tuyere_plant.errors import InputError
from tuyere_simulator.disorder import Disorder
from tuyere_simulator.scenario import SCENARIOS

MAX_DAYS = 1827  # five years, which ends in the past
BACKLOG_DAYS = 2  # sent at once, so that a new daemon has something to show
MAX_LIVE_DAYS = 20_000  # over all furnaces; about 1.4 GB of readings


@click.command()
@click.option("--out", required=True, metavar="DIR", type=click.Path(file_okay=False, path_type=Path), help="Folder.")
@click.option("--days", default=120, show_default=True, type=click.IntRange(1, MAX_DAYS), help="Days of history.")
@click.option("--seed", default=0, show_default=True, type=click.IntRange(0), help="The same seed, the same furnace.")
@click.option("--scenario", default="typical", show_default=True, type=click.Choice(list(SCENARIOS)))
@click.option(
    "--effect", type=click.FloatRange(0, 10), help="What the best settings do to phosphorus, in assay noises."
)
@click.option("--furnaces", default=1, show_default=True, type=click.IntRange(1), help="Several get a subfolder each.")
@click.option("--live", default=0, metavar="DAYS", type=click.IntRange(0, MAX_DAYS), help="Then feed Kafka this long.")
@click.option("--speed", default="1", show_default=True, metavar="FACTOR|max", help="Pace of the live feed.")
@kafka_options
def command(
    out: Path,
    days: int,
    seed: int,
    scenario: str,
    effect: float | None,
    furnaces: int,
    live: int,
    speed: str,
    cluster: Cluster,
) -> None:
    """Write a synthetic furnace's file, history and truth. With --live, it carries on into Kafka."""
    from tuyere_simulator.export import write_stretch
    from tuyere_simulator.furnace import START, SimulatedFurnace

    factor = parse_speed(speed)
    if effect is not None and math.isnan(effect):
        raise InputError("--effect must be a number from 0 to 10")
    if furnaces * live > MAX_LIVE_DAYS:
        raise InputError(f"--furnaces times --live is {furnaces * live:,} days; the limit is {MAX_LIVE_DAYS:,}")
    chosen = SCENARIOS[scenario] if effect is None else replace(SCENARIOS[scenario], effect=effect)
    paced_from, fed = live_start(int(time.time() * SECOND), live, factor), BACKLOG_DAYS + live if live else 0
    start = paced_from // HOUR * HOUR - (days + BACKLOG_DAYS) * DAY if live else START
    feeds = []
    with progress_bar() as progress:
        for index in range(furnaces):
            progress("Simulating", index / furnaces)
            name = "sim" if furnaces == 1 else f"sim{index + 1}"
            simulated = SimulatedFurnace(days + fed, seed + index, chosen, furnace_id=name, start=start)
            write_stretch(out if furnaces == 1 else out / name, simulated, simulated.run(24 * days))
            if live:
                feeds.append((simulated.furnace, simulated.run(24 * fed).readings))
    click.echo(f"Wrote {days} days of {'one furnace' if furnaces == 1 else f'{furnaces} furnaces'} to {out}.")
    if live:
        send(feeds, cluster, factor, Disorder(), paced_from)


def live_start(now: int, days: int, speed: float | None) -> int:
    """Where the paced feed begins: just far enough back that its stamps never overtake the wall clock."""
    gained = days * DAY * (max(0, 1 - 1 / speed) if speed else 1)
    return int(now - gained)
