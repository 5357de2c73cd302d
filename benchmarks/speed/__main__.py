from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.speed import in_process, through_kafka
from benchmarks.speed.workload import Workload
from tests.support.apache_kafka import apache_kafka

LOCAL = {
    work.__name__: work for work in (in_process.live_hour, in_process.years, in_process.train, in_process.commands)
}
STREAMED = {
    work.__name__: work
    for work in (through_kafka.backlog, through_kafka.latency, through_kafka.many_furnaces, through_kafka.restart)
}


@click.command()
@click.argument("works", nargs=-1, type=click.Choice([*LOCAL, *STREAMED]))
def main(works):
    """Prints a Markdown table of the chosen timings, or of all."""
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        folder, brokers = Path(scratch), None
        load = Workload(folder / "furnace")
        print("| Work | Tuyere | Peer | |\n| --- | --- | --- | --- |")
        for name in works or [*LOCAL, *STREAMED]:
            if name in STREAMED:
                brokers = brokers or stack.enter_context(apache_kafka(folder))
            for row in STREAMED[name](load, brokers) if name in STREAMED else LOCAL[name](load):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
