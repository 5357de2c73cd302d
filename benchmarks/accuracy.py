"""Prints the tables of docs/accuracy.md.

    TUYERE_PLANT_DATA=DIR python benchmarks/accuracy.py [--earlier] [--only tuyere,lightgbm,chronos]

DIR holds a folder for each furnace, with furnace.toml, history.* and truth.csv. The hours of truth.csv are scored.
`--earlier` scores the months before those instead, on which the defaults were chosen. The peers need the `bench` extra.
"""

import argparse
import os
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import accuracy_peers
import numpy as np
import pandas as pd

from tuyere_models.backtest import backtest
from tuyere_models.forecast.target import targets
from tuyere_models.scoring import measurements, score_table
from tuyere_plant.clock import DAY, instant
from tuyere_plant.furnace_file import load_furnace
from tuyere_plant.history import load_history

FIRST_TRAINING = 30 * DAY
COUNTED_GUR = (30, 60)
"""The range in which truth.csv counts a GUR."""


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--earlier", action="store_true")
    parser.add_argument("--only", default="tuyere,lightgbm,chronos", type=lambda text: text.split(","))
    options = parser.parse_args()
    if not os.environ.get("TUYERE_PLANT_DATA"):
        parser.error("set TUYERE_PLANT_DATA to the folder of plant data")
    print("| Furnace | Target | Method | MAE | RMSE | Interval score | Coverage % | Answered % | Degraded % |")
    print("| --- " * 9 + "|")
    for truth in sorted(Path(os.environ["TUYERE_PLANT_DATA"]).glob("*/truth.csv")):
        measure(truth.parent, options)


def measure(folder, options):
    furnace = load_furnace(folder / "furnace.toml")
    furnace = with_tags(furnace, lambda tag: replace(tag, forecast=True) if tag is furnace.tag_for("silicon") else tag)
    result, truth = run(folder, furnace, options)
    ours = against(truth, result)
    show(folder.name, "persistence", {name: one.persistence() for name, one in ours.items()})
    if "chronos" in options.only:
        gur = {name: one for name, one in ours.items() if name.startswith("gur_")}
        show(folder.name, "Chronos-2", accuracy_peers.chronos(result, gur, truth["gur_1h"]))
    if "lightgbm" in options.only:
        peer = {name: accuracy_peers.boosted(result, one, truth[name]) for name, one in ours.items()}
        show(folder.name, "linear + LightGBM", peer)
    if "tuyere" in options.only:
        show(folder.name, "Tuyere", ours, by_horizon=True)
        if "phosphorus" in ours:
            late = with_tags(furnace, lambda tag: replace(tag, delay=timedelta(minutes=30)))
            delayed = against(truth, run(folder, late, options)[0])
            del delayed["gur_1h"], delayed["gur_2h"], delayed["gur_3h"]
            show(folder.name, "persistence, 30 min delay", {name: one.persistence() for name, one in delayed.items()})
            show(folder.name, "Tuyere, 30 min delay", delayed)


def with_tags(furnace, change):
    return replace(furnace, tags=furnace.process_tags + tuple(map(change, furnace.analysis_tags)))


def run(folder, furnace, options):
    """The backtest, and each series' measured value for every hour of the history."""
    readings = load_history(furnace, sorted(folder.glob("history.*")))
    table = pd.read_csv(folder / "truth.csv")
    table.index = [instant(time) for time in pd.to_datetime(table.pop("time"), utc=True)]
    start = table.index[0]
    if options.earlier:
        readings, start = readings.split(start)[0], int(readings.time[0]) + FIRST_TRAINING
    if "tuyere" not in options.only:
        furnace = replace(furnace, training=type(furnace.training)(every=timedelta()))
    result, truth = backtest(furnace, readings, start), {}
    for target in targets(furnace):
        measured = pd.Series(measurements(furnace, target, result.hours)[0], result.hours.end)
        measured = measured if target.tag else measured.where(measured.between(*COUNTED_GUR))
        if target.name in table and not options.earlier:
            measured = measured.where(measured.index < start, table[target.name].reindex(measured.index))
        truth |= dict.fromkeys(target.series, measured.to_numpy())
    return result, truth


def against(truth, result):
    found = {}
    for name, one in result.series.items():
        measured = pd.Series(truth[name][result.first :])
        last = measured.to_numpy() if name.startswith("gur_") else one.last
        found[name] = replace(one, last=last, actual=np.where(np.isnan(last), np.nan, measured.shift(-one.ahead)))
    return found


def show(furnace, method, by_name, by_horizon=False):
    for name, score in score_table(by_name).items():
        if by_horizon or not name.startswith("gur_"):
            errors = [f"{figure:#.3g}" for figure in (score.mae, score.rmse, score.interval_score)]
            shares = [f"{100 * share:.1f}" for share in (score.coverage, score.answered, score.degraded)]
            print("| " + " | ".join([furnace, name, method, *errors, *shares]) + " |", flush=True)


if __name__ == "__main__":
    main()
