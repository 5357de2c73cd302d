"""`tuyere tail`."""

from contextlib import suppress

import click

from tuyere_daemon.commands.kafka_options import kafka_options
from tuyere_daemon.kafka.cluster import Cluster

_TOPICS = ("predictions", "recommendations", "rejected")


@click.command("tail")
@click.argument("topics", nargs=-1, type=click.Choice(_TOPICS))
@click.option("--furnace", "furnaces", multiple=True, metavar="ID", help="Show only this furnace. Can be repeated.")
@click.option(
    "-n", "--last", default=10, show_default=True, type=click.IntRange(0), help="Earlier messages of each topic."
)
@click.option("--follow/--no-follow", default=True, show_default=True, help="Wait for new messages.")
@click.option("--json", "as_json", is_flag=True, help="Print the messages as published.")
@kafka_options
def command(
    topics: tuple[str, ...], furnaces: tuple[str, ...], last: int, follow: bool, as_json: bool, cluster: Cluster
) -> None:
    """Print predictions and nightly advice as they are published."""
    import asyncio
    import logging

    import msgspec

    from tuyere_daemon.kafka.tailing import tail
    from tuyere_daemon.lines import describe

    async def show() -> None:
        names = [cluster.topic(name) for name in dict.fromkeys(topics or _TOPICS[:2])]
        async for record in tail(cluster, names, furnaces, last, follow=follow):
            try:
                message = msgspec.json.decode(record.value or b"", type=dict)
                line = describe(message)
                click.echo(msgspec.json.encode(message) if as_json else line)
            except (ValueError, TypeError, RecursionError):
                click.echo(f"Skipped offset {record.offset} of {record.topic}: it is not a Tuyere message.", err=True)

    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    with suppress(KeyboardInterrupt):
        asyncio.run(show())
