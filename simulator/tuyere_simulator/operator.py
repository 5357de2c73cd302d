"""The operator, whose answers to the furnace confound the data as a real one's do."""

import numpy as np

from tuyere_simulator.conditions import Conditions
from tuyere_simulator.settings import HIGHEST, LOWEST, USUAL, Settings
from tuyere_simulator.timeline import Timeline

_PLAN_SPREAD = Settings(110.0, 2000.0, 2.4, 24.0)
_PLAN_HOURS = Settings(30.0, 40.0, 30.0, 50.0)
_LEAST_STEP = Settings(40.0, 400.0, 0.8, 8.0)
"""Nobody touches a set-point for less."""


class Operator:
    """Follows a production plan that changes every day or two, adds coal and heat when the hearth looks cold, and
    eases the blast when the burden tightens."""

    def __init__(self, timeline: Timeline, random: np.random.Generator, conditions: Conditions) -> None:
        hourly = Timeline(timeline.start, timeline.hours, 1)
        plan = np.column_stack([hourly.steps(random, hours, kept=0.5) for hours in _PLAN_HOURS]) * _PLAN_SPREAD
        tightness = hourly.lag(conditions.resistance[:: timeline.per_hour] - 1, 3, 0)
        plan[:, 0] -= 1500 * tightness
        self._plan: list[list[float]] = plan.tolist()
        self._misjudged: list[float] = (0.3 * hourly.drift(random, 4)).tolist()
        self._aim = list(USUAL)
        self.settings = USUAL

    def decide(self, hour: int, heat: float) -> None:
        """Sets `settings` for the hour, from the hearth's heat as the last taps showed it."""
        moves = zip(self._wanted(hour, heat), self.settings, _LEAST_STEP, LOWEST, HIGHEST, strict=True)
        self.settings = Settings._make(
            min(max(wanted, low), high) if abs(wanted - now) > least else now for wanted, now, least, low, high in moves
        )

    def adopt(self, settings: Settings, hour: int, heat: float) -> None:
        """Takes `settings` now, and makes later changes from there."""
        shifts = zip(self._aim, settings, self._wanted(hour, heat), strict=True)
        self._aim = [aim + new - wanted for aim, new, wanted in shifts]
        self.settings = settings

    def _wanted(self, hour: int, heat: float) -> list[float]:
        cold = self._misjudged[hour] - heat
        answers = (0, 0, 2.5 * cold, 8 * cold)
        return [sum(parts) for parts in zip(self._aim, self._plan[hour], answers, strict=True)]
