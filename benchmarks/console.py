"""Times the console's requests with ten years stored, row by row as a live ten-minute feed stores them.

python -m benchmarks.console
"""

import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from tests.support.control_room import ControlRoom, fetch, serving
from tuyere_daemon.sensors import hour_chunks, reading_chunks, warm_up
from tuyere_daemon.store import archive, open_store, schema
from tuyere_daemon.store.commit import queue_messages
from tuyere_daemon.store.records import Message
from tuyere_models.intake.pipeline import all_hours
from tuyere_plant.clock import DAY, HOUR, local

NAME, YEARS, MONTH = "bf", 10, 30
TARGET_MS = 200


def store_years(room: ControlRoom) -> None:
    """The last month's rows, repeated back through the years. Only the keys of the copies differ."""
    store, furnace = room.store, room.furnaces[NAME]
    readings, hours = room.live, all_hours(furnace, room.live)
    chunks = [reading_chunks(furnace, readings[row : row + 1])[0] for row in range(len(readings))]
    settled = [hour_chunks(furnace, hours[row : row + 1])[0] for row in range(len(hours))][-24 * MONTH :]
    published = archive.messages(store, "predictions", NAME, last=24 * MONTH)
    ends = (room.hour - HOUR * np.arange(len(published))[::-1]).tolist()
    with store.engine.begin() as connection:
        for table in (schema.readings, schema.hours):
            connection.execute(table.delete())
        for month in reversed(range(YEARS * 365 // MONTH + 1)):
            back = month * MONTH * DAY
            keys = [{"seq": row - (month + 1) * len(chunks)} for row in range(len(chunks))]
            rows = [_moved(chunk, back) | key for chunk, key in zip(chunks, keys, strict=True)]
            connection.execute(schema.readings.insert(), rows)
            connection.execute(schema.hours.insert(), [_moved(chunk, back) for chunk in settled])
            if month:
                copies = zip(ends, published, strict=True)
                queue_messages(connection, store, [Message("predictions", NAME, end - back, m) for end, m in copies])
        connection.execute(schema.messages.update().values(sender=None))


def _moved(chunk, back: int) -> dict:
    return chunk._replace(first_time=chunk.first_time - back, last_time=chunk.last_time - back)._asdict() | {
        "furnace": NAME
    }


def timed(url: str) -> tuple[float, float]:
    """The median and the longest of nine requests, in milliseconds."""
    taken = []
    for _ in range(9):
        start = time.perf_counter()
        status, text = fetch(url)
        taken.append(1000 * (time.perf_counter() - start))
        assert status == 200, text
    return statistics.median(taken), max(taken)


@click.command()
def main() -> None:
    with TemporaryDirectory() as folder:
        room = ControlRoom(open_store(f"sqlite:///{Path(folder) / 'tuyere.db'}"), days=2 * MONTH, live_days=MONTH)
        room.add(NAME, days=MONTH)
        store_years(room)
        warm_up(room.furnaces[NAME])  # as the daemon does at its start
        furnace = f"/api/furnaces/{NAME}"
        spans = [
            "hours=48",
            "hours=720",
            f"hours=48&until={local(room.hour - 5 * 365 * DAY, room.furnaces[NAME].zone):%F}",
        ]
        tables = [f"{furnace}/{table}?{span}" for span in spans for table in ("predictions", "inputs", "assays")]
        paths = ["/", "/api/furnaces", furnace, *tables, f"{furnace}/what-if?coal_rate=45", "/metrics"]
        click.echo(f"{'median':>8} {'longest':>8}  ms, against a target of {TARGET_MS}")
        with serving(room.context()) as url:
            for path in paths:
                click.echo("{:8.1f} {:8.1f}  {}".format(*timed(url + path), path))


if __name__ == "__main__":
    main()
