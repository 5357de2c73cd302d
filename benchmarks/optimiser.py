"""MOGWO beside pymoo's NSGA-II: on ZDT1 to 3 for the same evaluations, and on a furnace for the same CPU time.

python benchmarks/optimiser.py [--seeds 11]
"""

import argparse
import time

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.problem import Problem as PymooProblem
from pymoo.indicators.hv import HV
from pymoo.problems import get_problem
from threadpoolctl import threadpool_limits

from tuyere_models.advice.advisor import fit_advisor
from tuyere_models.advice.front import PACK
from tuyere_models.advice.nightly import nights
from tuyere_models.advice.outlook import Outlook
from tuyere_models.intake.pipeline import all_hours
from tuyere_models.mogwo.search import DEFAULT_PACK, Problem, minimise
from tuyere_simulator.history import simulate_history
from tuyere_simulator.scenario import SCENARIOS

hypervolume = HV(ref_point=np.array([1.1, 1.1]))


class ForPymoo(PymooProblem):
    def __init__(self, problem):
        super().__init__(n_var=len(problem.low), n_obj=2, n_ieq_constr=1, xl=problem.low, xu=problem.high)
        self.ours = problem

    def _evaluate(self, x, out, *args, **kwargs):
        out["F"], out["G"] = self.ours.evaluate(x)


def mogwo(problem, seed, pack):
    started = time.process_time()
    found = minimise(problem, np.random.default_rng(seed), pack)
    return found.objectives[found.violation == 0], time.process_time() - started


def nsga2(problem, seed, *, evaluations=np.inf, seconds=np.inf, **options):
    """Finishes the generation in which its budget runs out."""
    started = time.process_time()
    algorithm = NSGA2(**options).setup(problem, seed=seed, termination=("n_gen", 10**6))
    while algorithm.evaluator.n_eval < evaluations and time.process_time() - started < seconds:
        algorithm.next()
    return algorithm.opt.get("F")[algorithm.opt.get("feas")], time.process_time() - started


def zdt(name, seeds):
    theirs = get_problem(name, n_var=6)
    ours = Problem(theirs.xl, theirs.xu, lambda x: (theirs.evaluate(x), np.zeros(len(x))))
    on_front = np.zeros((20_001, 6))
    on_front[:, 0] = np.linspace(0, 1, len(on_front))
    whole = hypervolume(theirs.evaluate(on_front))
    runs = {
        "MOGWO": [mogwo(ours, seed, DEFAULT_PACK) for seed in seeds],
        "NSGA-II": [nsga2(theirs, seed, evaluations=10_000) for seed in seeds],
    }
    for method, results in runs.items():
        share, seconds = np.median([(hypervolume(front) / whole, seconds) for front, seconds in results], axis=0)
        print(f"{name:8}{method:22}{share:8.2%} of the true hypervolume in {seconds:.3f} s of CPU", flush=True)


def furnace_nights(seeds):
    """A different night for each seed. Objectives are scaled to the span of all the fronts found that night."""
    furnace, readings = simulate_history(200, 500, SCENARIOS["responsive"])
    hours = all_hours(furnace, readings)
    advisor, later = fit_advisor(furnace, hours[: 24 * 170]), hours[24 * 170 :]
    outlooks = (Outlook.at(furnace, advisor, later[row : row + 1]) for row in nights(furnace, later))
    problems = (outlook.problem() for outlook in outlooks if not outlook.now.obstacle)
    scores = []
    for seed, problem in zip(seeds, problems, strict=False):
        runs = {"MOGWO": mogwo(problem, seed, PACK)}
        for size in (PACK.archive, 100):
            first = np.random.default_rng(seed).uniform(problem.low, problem.high, (size, len(problem.low)))
            first[0] = problem.starts[0].clip(problem.low, problem.high)
            options = {"pop_size": size, "sampling": first, "seconds": runs["MOGWO"][1]}
            runs[f"NSGA-II, population {size}"] = nsga2(ForPymoo(problem), seed, **options)
        found = np.vstack([front for front, _ in runs.values()])
        low, span = found.min(axis=0), np.ptp(found, axis=0) + 1e-12
        scores.append([(hypervolume((front - low) / span), seconds) for front, seconds in runs.values()])
    for method, (volume, seconds) in zip(runs, np.median(scores, axis=0), strict=True):
        print(f"furnace {method:24}{volume:6.3f} hypervolume in {seconds:.3f} s of CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=11)
    seeds = range(100, 100 + parser.parse_args().seeds)
    with threadpool_limits(1):
        for name in ("zdt1", "zdt2", "zdt3"):
            zdt(name, seeds)
        furnace_nights(seeds)


if __name__ == "__main__":
    main()
