"""Small history files, and what they hold."""

from datetime import datetime, timedelta

from tests.support.connectors import START, furnace_text
from tuyere_plant.clock import HOUR, SECOND
from tuyere_plant.furnace_file import parse_furnace
from tuyere_plant.history import read_history

VALUES = [[4100.25 + hour, round(23.1 + hour / 50, 2), round(21.3 - hour / 50, 2)] for hour in range(12)]
LOCAL = [datetime.fromisoformat("2025-03-12T18:00") + timedelta(hours=hour) for hour in range(12)]
TIMES = [START * SECOND + hour * HOUR for hour in range(12)]


def table(time=lambda moment: f"{moment}", number=str, separator=",", header=("Time", "BV", "CO", "CO2")):
    rows = [[time(moment), *map(number, values)] for moment, values in zip(LOCAL, VALUES, strict=True)]
    return "".join(separator.join(row) + "\n" for row in [header, *rows])


def save(folder, *contents):
    paths = [folder / f"history{number}.csv" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return paths


def read(folder, *contents, history="", tags="", sections=""):
    """The readings and notes of files with these contents."""
    return read_history(
        parse_furnace(furnace_text(f"[history]\n{history}\n{sections}", tags=tags)), save(folder, *contents)
    )


def assert_clean(readings):
    assert readings.time.tolist() == TIMES
    assert readings.values.tolist() == VALUES
