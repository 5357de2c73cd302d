"""How many simulated faults cleaning catches, and how many true values it alters.

    python benchmarks/cleaning.py [--seeds 101 102 103] [--days 365]

With TUYERE_PLANT_DATA set, it also reports what cleaning alters on each real furnace in that folder.
"""

import argparse
import os
from collections import defaultdict
from pathlib import Path

import numpy as np

from tuyere_models.block import GUR, LAGS, Block, State, Verdict
from tuyere_models.intake.pipeline import all_hours
from tuyere_plant.furnace_file import load_furnace
from tuyere_plant.history import load_history
from tuyere_simulator.furnace import SimulatedFurnace
from tuyere_simulator.scenario import Scenario
from tuyere_simulator.tags import GASES, PROCESS

COLUMNS = {name: column for column, name in enumerate(PROCESS)}
FAULTS = ("spike", "frozen", "dead_link", "analyser_hold", "analyser_purge")


def settled(view):
    """Each hour as it stood when last in view."""
    return np.concatenate([view[LAGS - 1 :, -1], view[-1, : LAGS - 1][::-1]])


def outcomes(days, seed, per_hour):
    """For each row of the table, a pair of yes-or-no results a case: when the hour closed, and in the end."""
    simulated = SimulatedFurnace(days, seed, Scenario(samples_per_hour=per_hour))
    stretch = simulated.run(24 * days)
    hours = all_hours(simulated.furnace, stretch.readings)
    flagged = np.stack([hours.verdict[:, 0], settled(hours.verdict)], axis=-1) != Verdict.GOOD
    blowing = (simulated.upsets.load > 0).reshape(-1, per_hour).all(axis=1)
    sound_means = stretch.healthy.reshape(-1, per_hour, len(PROCESS)).mean(axis=1)
    results, faulty = defaultdict(list), np.zeros(flagged.shape[:2], bool)
    for fault in simulated.instruments.faults:
        span, columns = _hours_of(fault.rows, per_hour), [COLUMNS[tag] for tag in fault.tags]
        faulty[span, columns] = True
        faulty[span, GUR] |= bool(set(fault.tags) & set(GASES))
        if fault.kind not in FAULTS or not blowing[span].all():
            continue
        caught = flagged[span, columns].any(axis=0)
        # The sample checks drop some faults before averaging, and an hour with good samples left is not flagged.
        caught |= _dropped(stretch, hours, fault, span, columns, per_hour)[:, None]
        results[f"caught: {fault.kind}"].append(caught.mean(axis=0) > 0.5)
    true = ~faulty & blowing[:, None] & np.isfinite(np.column_stack([sound_means, sound_means[:, 0]]))
    for name, cells in _true_values(simulated, stretch, true, per_hour).items():
        results[f"altered: {name}"] += list(flagged[cells])
    return results


def _hours_of(rows, per_hour):
    return slice(rows.start // per_hour, (rows.stop - 1) // per_hour + 1)


def _dropped(stretch, hours, fault, span, columns, per_hour):
    """Whether each column's hourly means are those of the samples outside the fault."""
    first = span.start * per_hour
    outside = np.ma.masked_invalid(stretch.healthy[first : span.stop * per_hour, columns])
    outside[fault.rows.start - first : fault.rows.stop - first] = np.ma.masked
    expected = outside.reshape(-1, per_hour, len(columns)).mean(axis=1).filled(np.nan)
    return np.isclose(hours.raw[span, 0][:, columns], expected, rtol=1e-9, equal_nan=True).all(axis=0)


def _true_values(simulated, stretch, true, per_hour):
    upsets, steps, gur = (np.zeros_like(true) for _ in range(3))
    for episode in simulated.upsets.episodes:
        upsets[_hours_of(episode.rows, per_hour)] = True
    for name in ("oxygen_flow", "coal_rate"):  # the stoves ripple the other two
        steps[1:, COLUMNS[name]] = np.diff(stretch.truth[name][::per_hour]) != 0
    gur[:, GUR] = True
    return {
        "all true values": true,
        "GUR": true & gur,
        "set-point steps": true & steps,
        "values in upsets": true & upsets,
        "GUR in upsets": true & upsets & gur,
    }


def report_simulated(days, seeds):
    for per_hour, feed in ((6, "ten-minute"), (1, "hourly")):
        runs = [outcomes(days, seed, per_hour) for seed in seeds]
        print(f"\n{'Simulated, ' + feed + ' feed':30}{'cases':>9}{'at once':>10}{'in the end':>12}")
        for name in sorted({name for run in runs for name in run}):
            cases = np.array([case for run in runs for case in run[name]])
            print(f"{name:30}{len(cases):9}{cases[:, 0].mean():10.2%}{cases[:, 1].mean():12.2%}")


def report_real(folder):
    furnace = load_furnace(folder / "furnace.toml")
    hours: Block = all_hours(furnace, load_history(furnace, sorted(folder.glob("history.*"))))
    measured = np.isfinite(settled(hours.raw)) & (hours.state != State.STOPPED)[:, None]
    print(f"\n{folder.name:30}{'values':>9}{'at once':>10}{'in the end':>12}")
    for name, columns in (("all tags", slice(None)), ("GUR", GUR)):
        for verdict in (Verdict.OUTLIER, Verdict.FROZEN):
            views = (hours.verdict[:, 0], settled(hours.verdict))
            first, last = ((view == verdict)[:, columns][measured[:, columns]] for view in views)
            print(f"{name + ': ' + verdict.name.lower():30}{len(first):9}{first.mean():10.2%}{last.mean():12.2%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103])
    parser.add_argument("--days", type=int, default=365)
    arguments = parser.parse_args()
    report_simulated(arguments.days, arguments.seeds)
    if data := os.environ.get("TUYERE_PLANT_DATA"):
        for file in sorted(Path(data).glob("*/furnace.toml")):
            report_real(file.parent)
