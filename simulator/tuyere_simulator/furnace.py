"""A furnace that can be run for some hours at a time, by its operator or at given set-points."""

import math
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import numpy as np
from numpy.typing import ArrayLike

from tuyere_plant.arrays import Floats, Ints
from tuyere_plant.clock import HOUR, instant
from tuyere_plant.furnace_file import parse_furnace
from tuyere_plant.readings import Readings
from tuyere_simulator import gas, hearth
from tuyere_simulator.burden import charged_grades, descended
from tuyere_simulator.conditions import draw_conditions
from tuyere_simulator.instruments import Instruments
from tuyere_simulator.laboratory import plan_sampling
from tuyere_simulator.operator import Operator
from tuyere_simulator.scenario import SCENARIOS, Scenario
from tuyere_simulator.settings import Settings
from tuyere_simulator.tags import HOT_METAL, NAMES, PROCESS, furnace_file
from tuyere_simulator.timeline import Timeline
from tuyere_simulator.upsets import draw_upsets

START = instant(datetime(2020, 1, 1, tzinfo=UTC))
SHAFT_HOURS = 1.2
_HEAT_RESPONSE = 1 - math.exp(-1 / 4)  # an hour's share of a four-hour lag


@dataclass(frozen=True)
class Stretch:
    """Some hours of operation."""

    readings: Readings
    """What the plant reported in them, in arrival order."""
    time: Ints
    """The stamps of the process samples."""
    truth: dict[str, Floats]
    """The true value of every tag, and of `gur`, at each of those."""
    healthy: Floats
    """(samples, process tags) The readings as they would have been without instrument faults."""


class SimulatedFurnace:
    """A campaign of at most `days`. Any cut of it into calls of `run` gives the same readings."""

    def __init__(
        self,
        days: int,
        seed: int = 0,
        scenario: Scenario = SCENARIOS["typical"],
        *,
        furnace_id: str = "sim",
        zone: str = "UTC",
        start: int = START,
    ) -> None:
        self.scenario = scenario
        self.furnace_file = furnace_file(furnace_id, zone)
        self.furnace = parse_furnace(self.furnace_file)
        self.timeline = timeline = Timeline(start + self.furnace.hour_phase, 24 * days, scenario.samples_per_hour)
        upsets, burden, conditions, operator, instruments, laboratory = np.random.default_rng(seed).spawn(6)
        self.upsets = draw_upsets(timeline, upsets, scenario.upsets)
        charged = charged_grades(timeline, burden)
        melting = {name: descended(timeline, grade, self.upsets.load) for name, grade in charged.items()}
        self._conditions = draw_conditions(timeline, conditions, self.upsets, melting)
        self._operator = Operator(timeline, operator, self._conditions)
        self.instruments = Instruments(timeline, instruments, self.upsets.load, scenario.faults)
        self._sampling = plan_sampling(timeline, laboratory, self.upsets.load, scenario.faults)
        self._dripping = hearth.charged_phosphorus(melting, self._conditions.heat, scenario)
        self._analysed = charged | {name: np.empty(len(timeline)) for name in HOT_METAL}
        self._times = timeline.times
        self._hour, self._heat, self._shaft_burden, self._phosphorus = 0, 0.0, 0.0, float(self._dripping[0])

    @property
    def now(self) -> int:
        return self.timeline.start + self._hour * HOUR

    @property
    def settings(self) -> Settings:
        """The set-points in force."""
        return self._operator.settings

    def adopt(self, settings: Settings) -> None:
        """The operator takes these set-points now, and goes on answering the furnace and the plan from them."""
        self._operator.adopt(settings, self._hour, self._heat)

    def run(self, hours: int, settings: Settings | None = None) -> Stretch:
        """Given `settings`, the operator leaves them alone for these hours, though an upset still cuts the blast."""
        if not 0 < hours <= self.timeline.hours - self._hour:
            raise ValueError(f"cannot run {hours} hours: the campaign has {self.timeline.hours - self._hour} left")
        since, per_hour = self.now, self.timeline.per_hour
        rows = slice(self._hour * per_hour, (self._hour + hours) * per_hour)
        hourly = np.repeat([self._operate(settings) for _ in range(hours)], per_hour, axis=0)
        set_points, heat = hourly[:, :-1], hourly[:, -1]
        self._make_iron(rows, set_points, heat)
        truth = self._make_gas(rows, set_points) | {name: values[rows] for name, values in self._analysed.items()}
        healthy, shown = self.instruments.read(rows, np.column_stack([truth[name] for name in PROCESS]))
        process = Readings.blank(self._times[rows], len(NAMES))
        process.values[:, : len(PROCESS)], process.present[:, : len(PROCESS)] = shown, True
        readings = Readings.join(
            [*(plan.reported(since, self.now, self._analysed) for plan in self._sampling), process]
        )
        return Stretch(readings[np.argsort(readings.arrival, kind="stable")], process.time, truth, healthy)

    def steady_state(self, settings: ArrayLike) -> dict[str, Floats]:
        """The true `phosphorus`, `gur` and process values at which each row of `settings` would settle.

        The burden and the hidden drifts stay as they are now; the blast is full and steady.
        """
        rows = np.atleast_2d(np.asarray(settings, dtype=float))
        latest, ones = max(0, self._hour * self.timeline.per_hour - 1), np.ones(len(rows))
        now = self._conditions[np.full(len(rows), latest)]
        now = replace(now, load=ones, stove_flow=ones, stove_degrees=0 * ones, channelling=0 * ones)
        blast = gas.blown(rows, now)
        phosphorus = self._dripping[latest] + hearth.operating_effect(rows, self.scenario)
        return gas.process_values(blast, now, gas.shaft_burden(blast)) | {"phosphorus": phosphorus}

    def _operate(self, settings: Settings | None) -> tuple[float, ...]:
        """One hour's set-points, and the hearth's heat at its end."""
        if settings is None:
            self._operator.decide(self._hour, self._heat)
        else:
            self._operator.settings = settings
        drift = float(self._conditions.heat[self._hour * self.timeline.per_hour])
        self._heat += _HEAT_RESPONSE * (drift + hearth.heat_input(self.settings) - self._heat)
        self._hour += 1
        return (*self.settings, self._heat)

    def _make_iron(self, rows: slice, set_points: Floats, heat: Floats) -> None:
        dripping = self._dripping[rows] + hearth.operating_effect(set_points, self.scenario)
        mixed = self.timeline.lag(dripping, hearth.MIXING_HOURS, self._phosphorus)
        self._phosphorus = float(mixed[-1])
        self._analysed["phosphorus"][rows] = mixed
        self._analysed["silicon"][rows] = 0.45 * np.exp(0.25 * heat)
        self._analysed["hot_metal_temperature"][rows] = 1505 + 13 * heat

    def _make_gas(self, rows: slice, set_points: Floats) -> dict[str, Floats]:
        now = self._conditions[rows]
        settled = self.timeline.lag(gas.shaft_burden(gas.Blast(*set_points.T)), SHAFT_HOURS, self._shaft_burden)
        self._shaft_burden = float(settled[-1])
        return gas.process_values(gas.blown(set_points, now), now, settled)
