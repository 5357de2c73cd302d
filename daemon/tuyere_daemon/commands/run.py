"""`tuyere run`."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from tuyere_daemon.commands.kafka_options import kafka_options
from tuyere_daemon.commands.options import INPUT_FILE, listen_option, service_option, store_option
from tuyere_daemon.kafka.cluster import Cluster
from tuyere_plant.errors import InputError


@click.command("run")
@click.argument("furnace_files", metavar="FURNACE.toml...", nargs=-1, required=True, type=INPUT_FILE)
@store_option
@listen_option
@service_option("--group", help="Kafka consumer group.  [default: the topic prefix]")
@service_option(
    "--patience", "patience_s", type=click.FloatRange(5), default=60, help="Seconds of trouble before /healthz fails."
)
@service_option("--keep-days", type=click.IntRange(1), help="Delete older readings and messages.  [default: keep all]")
@service_option("--log-level", type=click.Choice(["debug", "info", "warning", "error"]), default="info")
@kafka_options
def command(furnace_files: tuple[Path, ...], store: str, cluster: Cluster, log_level: str, **settings: Any) -> None:
    """Run the daemon. It reads Kafka, publishes predictions and nightly advice, and serves metrics and the console."""
    # One hour's matrices are tiny: BLAS threads would only spin against the jobs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    import asyncio

    import structlog

    from tuyere_daemon.logs import configure_logging
    from tuyere_daemon.service import Settings, check_store, serve
    from tuyere_daemon.store import open_store
    from tuyere_plant.furnace_file import load_furnace

    furnaces = {}
    for path in furnace_files:
        furnace = load_furnace(path)
        if furnace.id in furnaces:
            raise InputError(f'{path}: another furnace file also has id "{furnace.id}"')
        furnaces[furnace.id] = furnace
    settings["group"] = settings["group"] or cluster.topic_prefix
    configure_logging(log_level)
    opened, status = open_store(store), 0
    with opened.sole_daemon():
        check_store(opened, furnaces, cluster)
        try:
            asyncio.new_event_loop().run_until_complete(serve(furnaces, cluster, opened, Settings(**settings)))
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
            status = 2
        except Exception:  # noqa: BLE001 - logged as one structured line
            structlog.get_logger().exception("crashed")
            status = 1
        opened.engine.dispose()
        sys.stderr.flush()
        os._exit(status)  # Faust's threads can hang a normal exit, and all that matters is committed
