"""`tuyere demo`."""

import signal
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tuyere_daemon.commands.options import INPUT_FILE
from tuyere_daemon.commands.progress import progress_bar

TRAINING_DAYS = 40


@click.command("demo")
@click.argument("files", metavar="[FURNACE.toml HISTORY...]", nargs=-1, type=INPUT_FILE)
@click.option("--hours", type=click.IntRange(1, 720), default=48, show_default=True, help="Hours to replay.")
@click.option("--pace", type=click.FloatRange(0), default=1.0, show_default=True, help="Seconds for each of them.")
@click.option("--listen", metavar="HOST:PORT", help="The console's address.  [default: 127.0.0.1:9410, or a free port]")
def command(files: tuple[Path, ...], hours: int, pace: float, listen: str | None) -> None:
    """Run everything on a simulated furnace, or on your own.

    It trains, starts an embedded broker and the daemon, and replays the last hours. It keeps no files.
    """
    from tuyere_daemon.demo.show import start_demo
    from tuyere_simulator.export import write_simulation

    if len(files) == 1:
        raise click.UsageError("give history files after the furnace file")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), TemporaryDirectory(prefix="tuyere-demo-") as scratch:
        folder = Path(scratch)
        if not files:
            click.echo("Simulating a furnace. Its figures say nothing about a real plant.")
            write_simulation(folder, TRAINING_DAYS + hours // 24, seed=1)
            files = (folder / "furnace.toml", *sorted(folder.glob("*.csv")))
        with start_demo(files[0], folder, listen) as demo:
            with progress_bar() as progress:
                live = demo.train(files[1:], hours, progress)
            demo.play(live, 3600 / pace if pace else None)
            if sys.stdin.isatty() and sys.stdout.isatty():
                click.echo("\nThe replay is over. The console stays up until you press Ctrl-C.")
                demo.wait()
