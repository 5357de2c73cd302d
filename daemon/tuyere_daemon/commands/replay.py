"""`tuyere replay`."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tuyere_daemon.commands.kafka_options import kafka_options
from tuyere_daemon.commands.options import furnace_argument, history_argument, parse_date
from tuyere_daemon.commands.progress import progress_bar
from tuyere_daemon.kafka.cluster import Cluster
from tuyere_plant.clock import rfc3339
from tuyere_plant.errors import InputError
from tuyere_simulator.disorder import Disorder

if TYPE_CHECKING:
    from tuyere_plant.furnace import Furnace
    from tuyere_plant.readings import Readings

_SHARE: dict[str, Any] = {"type": click.FloatRange(0, 1), "default": 0.0, "metavar": "SHARE"}


def parse_speed(text: str) -> float | None:
    """None is full speed."""
    if text == "max":
        return None
    try:
        speed = float(text)
    except ValueError:
        speed = math.nan
    if not 0 < speed < math.inf:
        raise InputError(f'--speed "{text}" must be "max" or a factor above zero, such as 3600 for an hour a second')
    return speed


def send(
    histories: Sequence[tuple["Furnace", "Readings"]],
    cluster: Cluster,
    speed: float | None,
    disorder: Disorder,
    paced_from: int | None = None,
) -> None:
    import asyncio

    from tuyere_daemon.kafka.topics import ensure_topics
    from tuyere_simulator.replay import replay_together

    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)  # else it logs each retry, forty times a second
    topic, options = cluster.topic("readings"), cluster.client_options()
    asyncio.run(ensure_topics(cluster))
    with progress_bar() as progress:
        sent = asyncio.run(replay_together(histories, options, topic, speed, progress, disorder, paced_from))
    click.echo(f"Sent {sent:,} messages to {topic}.")


@click.command()
@furnace_argument
@history_argument
@click.option("--from", "since", metavar="DATE", help="Send what arrived at or after this local time.")
@click.option("--until", metavar="DATE", help="Send what arrived before this local time.")
@click.option("--speed", default="max", show_default=True, metavar="FACTOR|max", help="3600 is an hour a second.")
@click.option("--late", **_SHARE, help="Share of messages to hold back for 15 minutes to 3 hours.")
@click.option("--duplicate", **_SHARE, help="Share of messages to send twice.")
@click.option("--missing", **_SHARE, help="Share of messages to leave out.")
@click.option("--malformed", **_SHARE, help="Share of messages to precede with a broken copy.")
@click.option("--seed", default=0, show_default=True, help="Chooses those messages.")
@kafka_options
def command(
    furnace_file: Path,
    history: tuple[Path, ...],
    since: str | None,
    until: str | None,
    speed: str,
    cluster: Cluster,
    **disorder: Any,
) -> None:
    """Send history files to Kafka as live readings."""
    from tuyere_plant.furnace_file import load_furnace
    from tuyere_plant.history import load_history

    factor, furnace = parse_speed(speed), load_furnace(furnace_file)
    readings = everything = load_history(furnace, history)
    if since:
        readings = readings.split(parse_date(since, furnace.zone))[1]
    if until:
        readings = readings.split(parse_date(until, furnace.zone))[0]
    if not len(readings):
        first, last = (rfc3339(time, furnace.zone) for time in everything.arrival[[0, -1]])
        raise InputError(f"nothing to send between those dates; the history runs from {first} to {last}")
    send([(furnace, readings)], cluster, factor, Disorder(**disorder))
