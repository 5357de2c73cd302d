"""Follows the nightly advice on simulated furnaces, where the true gain is known, and on china with shifted assays.

    python benchmarks/closed_loop.py [--seeds 5] [--first-seed 1000] [--nights 60] [--days 365] [--case NAME]...

Takes about 12 CPU-minutes in full. The china case needs TUYERE_PLANT_DATA.
"""

import argparse
import os
import time
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import numpy as np
from advised_furnace import Campaign, Conventional, best_possible

from tuyere_models.advice.advisor import fit_advisor
from tuyere_models.advice.experience import gather_experience
from tuyere_models.advice.nightly import advise, nights
from tuyere_models.advice.outlook import Outlook
from tuyere_models.block import State
from tuyere_models.intake.pipeline import all_hours
from tuyere_plant.clock import DAY, instant
from tuyere_plant.furnace_file import load_furnace
from tuyere_plant.history import load_history
from tuyere_plant.readings import Readings
from tuyere_simulator.scenario import SCENARIOS, Scenario
from tuyere_simulator.settings import HIGHEST, LOWEST, Settings

CASES = {
    "effect-1": (Scenario(effect=1), "phosphorus"),
    "effect-2": (Scenario(effect=2), "phosphorus"),
    "effect-5": (Scenario(effect=5), "phosphorus"),
    "no-effect": (SCENARIOS["no-effect"], "phosphorus"),
    "hidden-cause": (SCENARIOS["hidden-cause"], "phosphorus"),
    "hidden-cause-no-heat-tags": (SCENARIOS["hidden-cause"], "phosphorus", ("silicon", "hot_metal_temperature")),
    "gur": (Scenario(), "gur"),
}


@dataclass
class Run:
    """One seed of one case."""

    nights: int = 0
    gain: float = 0.0
    """Over the same furnace left to its operator, as a mean of all hours."""
    best_gain: float = 0.0
    promised: list = field(default_factory=list)
    true: list = field(default_factory=list)
    covered: int = 0
    broken: int = 0
    stopped_by_record: int = 0
    reversed_next_night: int = 0
    reversed_within_a_week: int = 0
    conventional: list = field(default_factory=list)
    slowest: float = 0.0


def follow(case, seed, days, night_count):
    campaign, run, rng = Campaign(seed, days, night_count, *CASES[case]), Run(), np.random.default_rng(seed)
    untouched, guided = deepcopy(campaign), deepcopy(campaign)
    conventional = Conventional(campaign) if case in ("effect-5", "hidden-cause") else None
    earlier, directions = [], []
    for new_week, hour in campaign.nights():
        if new_week:
            advisor = fit_advisor(campaign.furnace, campaign.hours)
        started = time.process_time()
        advice = advise(campaign.furnace, advisor, hour, "benchmark", earlier[-60:])
        run.slowest = max(run.slowest, time.process_time() - started)
        if conventional and advice.front and advice.level is not None and run.nights % 3 == 0:
            run.conventional.append(
                conventional.promised_and_true_gain(Outlook.at(campaign.furnace, advisor, hour), rng)
            )
        directions.append(take(campaign, advice, run) if advice.verdict == "move" else np.zeros(len(LOWEST)))
        against = [(directions[-1] * before < 0).any() for before in directions[-8:-1]]
        run.reversed_next_night += any(against[-1:])
        run.reversed_within_a_week += any(against)
        run.stopped_by_record += "did not pay" in advice.reason
        run.nights += 1
        earlier.append(advice)
    alone = left_alone(untouched)
    run.gain = campaign.achieved() - alone
    if CASES[case][0].effect:
        run.best_gain = knowing_the_truth(guided, advisor, rng) - alone
    return run


def take(campaign, advice, run):
    """Adopts a move, scores it against the truth, and returns the way each control went."""
    current, advised = (
        Settings(*(getattr(advice.settings[name], which) for name in Settings._fields))
        for which in ("current", "advised")
    )
    changed = {name: new for name, old, new in zip(Settings._fields, current, advised, strict=True) if new != old}
    settings, gain = campaign.settings_with(changed), advice.expected.gain
    true = campaign.true_gain(settings)[0]
    run.promised.append(gain.value)
    run.true.append(true)
    run.covered += gain.lower <= true <= gain.upper
    run.broken += breaks_a_limit(campaign, current, advised)
    campaign.plant.adopt(settings)
    return np.sign(np.subtract(advised, current))


def breaks_a_limit(campaign, current, advised):
    """By the simulator's own physics and the default bounds, sharing no code with the optimiser's constraints."""
    bounds, both = campaign.furnace.advice, np.array([current, advised])
    settled = campaign.plant.steady_state(both)
    air, oxygen = 60 * both[:, 0], both[:, 1]
    steps = (
        (100 * both[:, 0] / both[0, 0], bounds.blast_move_percent),
        (79 * oxygen / (air + oxygen), bounds.enrichment_move_points),
        (both[:, 2], bounds.coal_move_t_per_h),
        (both[:, 3], bounds.blast_temperature_move_c),
        (settled["flame_temperature"], bounds.flame_temperature_move_c),
        (settled["pressure_drop"], bounds.pressure_drop_move_kpa),
    )
    blown = 0.21 * air + oxygen
    return bool(
        any(abs(after - before) > most for (before, after), most in steps)
        or 100 * (1 - blown[1] / blown[0]) > bounds.production_loss_percent
        or ((both[1] < LOWEST) | (both[1] > HIGHEST)).any()
    )


def left_alone(campaign):
    for _ in campaign.nights():
        pass
    return campaign.achieved()


def knowing_the_truth(campaign, advisor, rng):
    """The same limits and the same pauses for upsets, but free to reverse."""
    for new_week, hour in campaign.nights():
        if new_week:  # of the advisor, only the training range bounds this search
            hours = campaign.hours
            usual = gather_experience(campaign.furnace, campaign.layout, hours.clean[hours.state == State.RUNNING, 0])
            advisor = advisor | {f"experience.{name}": value for name, value in vars(usual).items()}
        outlook = Outlook.at(campaign.furnace, advisor, hour)
        if not outlook.now.obstacle and (settings := best_possible(campaign, outlook, rng)):
            campaign.plant.adopt(settings)
    return campaign.achieved()


def report(case, runs):
    def total(name):
        return sum(getattr(run, name) for run in runs)

    def pooled(name):
        return np.array([value for run in runs for value in getattr(run, name)])

    moves, gains = len(pooled("true")), [run.gain for run in runs]
    print(f"{case}: hold on {1 - moves / total('nights'):.1%} of {total('nights')} nights; {moves} moves")
    print(f"  mean gain {np.mean(gains):.5f}; by seed {' '.join(f'{gain:.5f}' for gain in gains)}")
    if total("best_gain"):
        print(f"  best possible {total('best_gain') / len(runs):.5f}; share {total('gain') / total('best_gain'):.1%}")
    if moves:
        print(f"  a move promised {pooled('promised').mean():.5f} and gave {pooled('true').mean():.5f}", end="; ")
        print(f"the interval held on {total('covered') / moves:.1%}; limits broken {total('broken')}")
        print(f"  reversed next night {total('reversed_next_night')}, within a week {total('reversed_within_a_week')}")
        print(f"  held on {total('stopped_by_record')} nights because earlier moves had not paid")
    if len(conventional := pooled("conventional")):
        print("  conventional method: promised {:.5f} and would give {:.5f}".format(*conventional.mean(axis=0)))
    print(f"  slowest night {max(run.slowest for run in runs):.2f} s of CPU", flush=True)


def china(folder, shifts):
    """Lab results move round the history by whole weeks, which cuts any true tie to the controls."""
    furnace = load_furnace(folder / "furnace.toml")
    readings = load_history(furnace, [folder / "history.xlsx"])
    start = instant(datetime(2023, 8, 1, tzinfo=furnace.zone))
    for weeks in (0, *shifts):
        hours, earlier = all_hours(furnace, shifted(furnace, readings, weeks)), []
        for night, row in enumerate(row for row in nights(furnace, hours) if hours.end[row] >= start):
            if night % 7 == 0:
                advisor = fit_advisor(furnace, hours[: row + 1])
            earlier.append(advise(furnace, advisor, hours[row : row + 1], "benchmark", earlier[-60:]))
        holds, fronts = sum(night.verdict == "hold" for night in earlier), sum(bool(night.front) for night in earlier)
        print(
            f"china, assays {weeks} weeks late: {holds} holds and {fronts} fronts in {len(earlier)} nights", flush=True
        )


def shifted(furnace, readings, weeks):
    is_lab = np.arange(len(furnace.tags)) >= len(furnace.process_tags)
    first, span = readings.time.min(), np.ptp(readings.time) // (7 * DAY) * 7 * DAY + 7 * DAY
    late = first + (readings.time - first + weeks * 7 * DAY) % span
    process = Readings(readings.time, readings.arrival, readings.values, readings.present & ~is_lab)
    lab = Readings(late, late, readings.values, readings.present & is_lab)[late <= readings.time.max()]
    both = Readings.join([part[part.present.any(axis=1)] for part in (lab, process)])
    return both[np.argsort(both.arrival, kind="stable")]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for option, default in (("--seeds", 5), ("--first-seed", 1000), ("--nights", 60), ("--days", 365)):
        parser.add_argument(option, type=int, default=default)
    parser.add_argument("--case", action="append", choices=[*CASES, "china"])
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    for case in options.case or [*CASES, "china"]:
        if case != "china":
            report(case, [follow(case, seed, options.days, options.nights) for seed in seeds])
        elif folder := os.environ.get("TUYERE_PLANT_DATA"):
            china(Path(folder) / "china", shifts=range(3, 3 + 4 * options.seeds, 4))
        else:
            print("china: skipped, since TUYERE_PLANT_DATA is not set")


if __name__ == "__main__":
    main()
