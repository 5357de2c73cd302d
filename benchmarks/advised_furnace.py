"""A simulated furnace run night by night, and the three advisers that `closed_loop.py` sets on it."""

from dataclasses import replace

import numpy as np

from tuyere_models.advice.layout import Layout
from tuyere_models.advice.nightly import nights
from tuyere_models.advice.outlook import Outlook
from tuyere_models.block import Block, State
from tuyere_models.intake.pipeline import Intake
from tuyere_models.mogwo.search import Pack, Problem, minimise
from tuyere_models.networks.design import Inputs
from tuyere_models.networks.regression import fit_dnn, predict
from tuyere_plant.furnace_file import parse_furnace
from tuyere_simulator.furnace import SimulatedFurnace
from tuyere_simulator.settings import Settings

PACK = Pack(wolves=100, rounds=30)


class Campaign:
    """`days` under the operator alone, and then nights at which an adviser may step in."""

    def __init__(self, seed, days, night_count, scenario, aim, unrecognised=()):
        self.plant = SimulatedFurnace(days + night_count + 2, seed, scenario)
        self.furnace = parse_furnace(f'{self.plant.furnace_file}\n[advice]\naim = "{aim}"\n')
        tags = (replace(tag, signal=None) if tag.name in unrecognised else tag for tag in self.furnace.tags)
        self.furnace = replace(self.furnace, tags=tuple(tags))
        self.layout = Layout.of(self.furnace)
        self._aim, self._night_count = aim, night_count
        self._intake = Intake(self.furnace)
        self._blocks = [self._intake.feed(self.plant.run(24 * days + self.furnace.advice.at.hour).readings)]
        self._truth = []

    @property
    def hours(self):
        return Block.join(self._blocks)

    def nights(self):
        """Yields whether a week has begun and the nightly hour, then runs a day from whatever was adopted."""
        for night in range(self._night_count):
            recent = self._blocks[-1][-24:]
            (row,) = nights(self.furnace, recent)
            yield night % 7 == 0, recent[row : row + 1]
            day = self.plant.run(24)
            self._truth.append(day.truth[self._aim])
            self._blocks.append(self._intake.feed(day.readings))

    def achieved(self):
        """The true mean of the objective over the nights run, signed so that more is better."""
        return self.layout.sense * np.nanmean(np.concatenate(self._truth))

    def settings_with(self, advised):
        """The set-points in force, with those in `advised` replaced."""
        return self.plant.settings._replace(**advised)

    def true_gain(self, settings):
        """Of each row of settings over those in force, once the furnace has settled."""
        settled = self.plant.steady_state(np.vstack([self.plant.settings, settings]))[self._aim]
        return self.layout.sense * (settled[1:] - settled[0])


def violation(outlook: Outlook, moves):
    """The simulated furnace states limits on its controls alone, so no model of the detections is needed."""
    changes = np.zeros((len(moves), len(outlook.now.values)))
    changes[:, outlook.layout.free] = moves = outlook.limits.practical(moves)
    return outlook.limits.excess(moves, changes).clip(min=0).sum(axis=1)


def best_possible(campaign, outlook: Outlook, rng):
    """The settings that an adviser who knew the truth would choose within tonight's limits, if any gain."""
    ours, current = outlook.problem(), outlook.now.values[campaign.layout.free]

    def settings(moves):
        moves = outlook.limits.practical(moves)
        return np.where(moves != 0, current + moves, campaign.plant.settings)

    def evaluate(moves):
        return -campaign.true_gain(settings(moves))[:, None], violation(outlook, moves)

    found = minimise(replace(ours, evaluate=evaluate), rng, PACK)
    return Settings(*settings(found.positions)[0]) if found.feasible and found.objectives[0, 0] < 0 else None


class Conventional:
    """The paper's baseline: a DNN on measured values, searched as if the detection variables could be set."""

    def __init__(self, campaign):
        self._campaign, layout, hours = campaign, campaign.layout, campaign.hours
        signals = ("top_pressure", "top_temperature", "top_gas_co2", "top_gas_h2")
        self._detections = [campaign.furnace.signal_columns[signal] for signal in signals]
        rows = (hours.state == State.RUNNING) & (hours.assay_age[:, layout.phosphorus, 0] < 2)
        values = hours.clean[rows, 0]
        inputs = Inputs(values[:, layout.free], hours.assay[rows][:, layout.materials, 0], values[:, self._detections])
        self._weights = fit_dnn(inputs, hours.assay[rows, layout.phosphorus, 0])
        self._range = np.nanquantile(inputs.detections, (0.01, 0.99), axis=0)

    def promised_and_true_gain(self, outlook: Outlook, rng):
        """The controls keep to our limits, and the detections to the range that they were seen in."""
        layout, ours = self._campaign.layout, outlook.problem()
        current, count = outlook.now.values[layout.free], len(layout.free)

        def evaluate(positions):
            grades = np.tile(outlook.now.analyses[layout.materials], (len(positions), 1))
            inputs = Inputs(current + positions[:, :count], grades, positions[:, count:])
            return predict(self._weights, inputs)[:, None], violation(outlook, positions[:, :count])

        unmoved = np.append(outlook.no_move, outlook.now.values[self._detections])[None]
        low, high = np.append(ours.low, self._range[0]), np.append(ours.high, self._range[1])
        found = minimise(Problem(low, high, evaluate), rng, PACK)
        promised = evaluate(unmoved)[0][0, 0] - found.objectives[0, 0]
        return promised, self._campaign.true_gain(current + found.positions[:1, :count])[0]
