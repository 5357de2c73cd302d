"""Loads one-minute history with 30 tags, beside plain pandas: `python benchmarks/history_load.py [--rows N]`.

Each load runs in a fresh process, and its time includes the imports. The quarter-size file shows whether time and
memory grow linearly. pandas is told the file's layout and does none of the checks, so it is a floor, not an equal.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

TAGS = ["CO", "CO2", *(f"T{number}" for number in range(28))]
FURNACE = """
id = "bench"
timezone = "Europe/Berlin"
[tags]
CO = { signal = "top_gas_co" }
CO2 = { signal = "top_gas_co2" }
""" + "".join(f'{tag} = {{ role = "detection" }}\n' for tag in TAGS[2:])

MEASURE = """
import json, re, sys, time
from pathlib import Path
began, path = time.perf_counter(), Path(sys.argv[1])
{load}
peak_kb = int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
print(json.dumps([rows, time.perf_counter() - began, time.process_time(), peak_kb / 1e6]))
"""
TUYERE = """
from tuyere_plant.furnace_file import load_furnace
from tuyere_plant.history import load_history
rows = len(load_history(load_furnace(path.with_name("furnace.toml")), [path]))
"""
PANDAS = """
import pandas as pd
european = path.stem == "european"
frame = pd.read_csv(path, **({"sep": ";", "decimal": ",", "na_values": ["I/O Timeout"]} if european else {}))
stamps = pd.to_datetime(frame.pop("Time"), format="%d.%m.%Y %H:%M" if european else "ISO8601")
rows = len(frame.set_index(stamps.dt.tz_localize("Europe/Berlin", ambiguous="infer")).sort_index())
"""


def write_history(path: Path, rows: int) -> None:
    """`european` has semicolons, decimal commas, day-first dates and status text; `plain` has none of them."""
    european, random = path.stem == "european", np.random.default_rng(0)
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter=";" if european else ",", quoting_style="none")
    with path.open("wb") as file:
        file.write((options.delimiter.join(["Time", *TAGS]) + "\n").encode())
        for start in range(0, rows, 100_000):
            minutes = np.arange(start, min(start + 100_000, rows))
            utc = pa.array(1_609_459_200 + 60 * minutes, pa.timestamp("s", "Europe/Berlin"))
            columns = [pc.strftime(pc.local_timestamp(utc), "%d.%m.%Y %H:%M" if european else "%Y-%m-%d %H:%M:%S")]
            for level in (23, 21, *np.geomspace(3, 30_000, 28)):
                cells = pa.array(np.round(level * random.normal(1, 0.02, len(minutes)), 2)).cast(pa.string())
                if european:
                    cells = pc.if_else(
                        random.random(len(minutes)) < 1e-3, "I/O Timeout", pc.replace_substring(cells, ".", ",")
                    )
                columns.append(cells)
            pyarrow.csv.write_csv(pa.table(columns, names=["Time", *TAGS]), file, options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=4 * 365 * 1440)
    most = parser.parse_args().rows
    print("| File | Rows | Reader | Wall s | CPU s | Peak GB |\n| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "furnace.toml").write_text(FURNACE)
        for kind, rows in (("plain", most // 4), ("plain", most), ("european", most)):
            write_history(path := Path(folder) / f"{kind}.csv", rows)
            for reader, load in (("Tuyere", TUYERE), ("pandas", PANDAS)):
                done = subprocess.run(
                    [sys.executable, "-c", MEASURE.format(load=load), path], stdout=subprocess.PIPE, check=True
                )
                loaded, wall, cpu, peak = json.loads(done.stdout)
                print(f"| {kind} | {loaded:,} | {reader} | {wall:.1f} | {cpu:.1f} | {peak:.2f} |", flush=True)


if __name__ == "__main__":
    main()
