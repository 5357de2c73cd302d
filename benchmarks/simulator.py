"""The simulator's noise, memory and persistence error beside real furnaces', and the time that a year takes.

    python benchmarks/simulator.py

The real furnaces are the subfolders of TUYERE_PLANT_DATA, if it is set. Every column goes through the same intake.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from tuyere_models.block import GUR, State
from tuyere_models.forecast.lab import hourly_assays
from tuyere_models.intake.pipeline import all_hours
from tuyere_plant.furnace_file import load_furnace
from tuyere_plant.history import load_history
from tuyere_simulator.history import simulate_history

SEED = 101
SIGNALS = ("blast_volume", "blast_pressure", "blast_temperature", "top_temperature", "top_gas_co2")


def statistics(furnace, readings):
    hours = all_hours(furnace, readings)
    raw = pd.DataFrame(np.where((hours.state == State.RUNNING)[:, None], hours.raw[:, 0], np.nan))
    found = _describe("GUR", raw.iloc[:, GUR])
    if tag := furnace.tag_for("phosphorus"):
        column = furnace.analysis_tags.index(tag)
        means, _ = hourly_assays(hours.assay[:, column], hours.assay_age[:, column], 2)
        found |= _describe("phosphorus", pd.Series(means[:, 1]))
    for name in SIGNALS:
        found[f"{name}: median hourly change"] = raw[furnace.signal_columns[name]].diff().abs().median()
    return found


def _describe(name, hourly):
    found = {"mean": hourly.mean(), "standard deviation": hourly.std()}
    found |= {f"autocorrelation at {lag} h": hourly.autocorr(lag) for lag in (1, 6, 24)}
    found |= {f"persistence MAE at {lag} h": hourly.diff(lag).abs().mean() for lag in (1, 3)}
    return {f"{name}: {key}": value for key, value in found.items()}


def time_a_year():
    began = time.perf_counter()
    simulate_history(365, SEED)
    print(f"A year in memory: {time.perf_counter() - began:.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        command = [sys.executable, "-m", "tuyere_daemon", "simulate", "--out", folder, "--days", "365"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        print(f"tuyere simulate --days 365: {time.perf_counter() - began:.2f} s")


if __name__ == "__main__":
    columns = {"simulated": statistics(*simulate_history(365, SEED))}
    if data := os.environ.get("TUYERE_PLANT_DATA"):
        for file in sorted(Path(data).glob("*/furnace.toml")):
            real = load_furnace(file)
            columns[file.parent.name] = statistics(real, load_history(real, sorted(file.parent.glob("history.*"))))
    print(pd.DataFrame(columns).to_string(float_format="{:.3g}".format, na_rep=""))
    time_a_year()
