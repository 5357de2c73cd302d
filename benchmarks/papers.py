"""Whether the phosphorus paper's ordering of its four models holds on the simulator.

    python benchmarks/papers.py [--seeds 101 102 103 104 105]

As in the paper, there are 10,000 hourly rows and the last 1,000 are the test. The simulated furnace is one where
operation moves phosphorus, and so does a hidden heat drift that the detection variables partly show.
"""

import argparse
from itertools import pairwise

import numpy as np

from tuyere_models.forecast.target import targets
from tuyere_models.intake.pipeline import all_hours
from tuyere_models.papers.measures import measure
from tuyere_models.papers.phosphorus import estimates, next_assays, paper_inputs
from tuyere_simulator.history import simulate_history
from tuyere_simulator.scenario import Scenario

DAYS, FIRST = 417, 9008
SCENARIO = Scenario(effect=5, hidden_cause=3, faults=False)
PAPER_RMSE = {"beta-SER": 0.0074, "DNN with detections": 0.0084, "SERCAM": 0.0089, "DNN without detections": 0.0099}


def run(seed):
    furnace, readings = simulate_history(DAYS, seed, SCENARIO)
    hours, target = all_hours(furnace, readings), targets(furnace)[1]
    actual = next_assays(furnace, target, hours)[FIRST:]
    scored = ~np.isnan(actual)
    fitted = estimates(paper_inputs(furnace, hours, FIRST), next_assays(furnace, target, hours[:FIRST]))
    return {name: measure(draws[scored], actual[scored]) for name, draws in fitted}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103, 104, 105])
    runs = [run(seed) for seed in parser.parse_args().seeds]
    print(f"{'':24}{'paper RMSE':>12}{'RMSE':>9}{'CRPS':>9}")
    for name, reported in PAPER_RMSE.items():
        rmse, crps = np.mean([(each[name].rmse, each[name].crps) for each in runs], axis=0)
        print(f"{name:24}{reported:12.4f}{rmse:9.4f}{crps:9.4f}")
    for better, worse in pairwise(PAPER_RMSE):
        print(f"{better} beats {worse} on {sum(each[better].rmse < each[worse].rmse for each in runs)} of {len(runs)}")
