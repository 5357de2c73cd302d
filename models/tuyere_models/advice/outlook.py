"""What any move is expected to do to the furnace as it is now: the problem that the optimiser is given."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tuyere_models.advice.advisor import Advisor
from tuyere_models.advice.blast import physical_changes
from tuyere_models.advice.layout import Layout, signal
from tuyere_models.advice.limits import Limits
from tuyere_models.advice.recommendation import Expected, Gain, Recommendation
from tuyere_models.advice.situation import Situation
from tuyere_models.advice.track_record import recent_directions
from tuyere_models.block import Block
from tuyere_models.mogwo.search import Problem
from tuyere_plant.arrays import Arrays, Floats
from tuyere_plant.furnace import Furnace
from tuyere_plant.signals import Role


@dataclass(frozen=True)
class Prospects:
    """One row for each move."""

    change: Floats
    """Of the objective's mean."""
    sd: Floats
    changes: Floats
    """Of each process column."""
    excess: Floats
    """Over each limit."""


class Outlook:
    """A move is the change of each free control, in standard units."""

    def __init__(self, furnace: Furnace, layout: Layout, advisor: Advisor, now: Situation, lately: Floats) -> None:
        self.furnace, self.layout, self.advisor, self.now = furnace, layout, advisor, now
        self.limits = Limits(furnace, layout, advisor.experience, now, lately)
        self.no_move = np.zeros(len(layout.free))
        self._current, self._grades = now.values[layout.free], now.analyses[layout.materials]
        self._unmoved = advisor.respond(self._current, self.no_move[None], self._grades)

    @classmethod
    def at(cls, furnace: Furnace, advisor: Arrays, hour: Block, earlier: Sequence[Recommendation] = ()) -> "Outlook":
        layout = Layout.of(furnace)
        now, lately = Situation.of(furnace, layout, hour), recent_directions(furnace, layout, earlier)
        return cls(furnace, layout, Advisor.load(advisor), now, lately)

    def assess(self, moves: Floats) -> Prospects:
        furnace, layout, unmoved = self.furnace, self.layout, self._unmoved
        draws = self.advisor.respond(self._current, moves, self._grades)
        change = draws.target.mean(axis=1) - unmoved.target.mean()
        changes = np.zeros((len(moves), layout.gur + 1))
        changes[:, layout.free] = moves
        physics = physical_changes(furnace, self.now.values, self.now.values + changes)
        changes[:, self.advisor.detection_columns] = draws.detections.mean(axis=1) - unmoved.detections.mean(axis=1)
        for name, physical in physics.items():
            if (column := furnace.signal_columns.get(name)) is not None and column not in layout.free:
                changes[:, column] = physical
        if layout.objective == "gur":
            changes[:, layout.gur] = change
        if (column := furnace.signal_columns.get("gur")) is not None:
            changes[:, column] = changes[:, layout.gur]
        return Prospects(change, draws.target.std(axis=1), changes, self.limits.excess(moves, changes))

    def problem(self) -> Problem:
        def evaluate(moves: Floats) -> tuple[Floats, Floats]:
            prospects = self.assess(self.limits.practical(moves))
            objectives = self.objectives(prospects.change, prospects.sd, prospects.changes[:, self.layout.gur])
            return objectives, prospects.excess.clip(min=0).sum(axis=1)

        return Problem(*self.limits.box(), evaluate, starts=self.no_move[None])

    def objectives(self, mean: Floats, sd: Floats, gur: Floats) -> Floats:
        """As the optimiser minimises them."""
        both = self.furnace.advice.aim == "both" and self.layout.objective != "gur"
        return np.column_stack([-self.layout.sense * mean, sd, *([-np.nan_to_num(gur)] if both else [])])

    def gain(self, move: Floats, change: float) -> Gain:
        """The interval spans the regression's, and reaches as far around SERCAM's own figure."""
        evidence = self.advisor.evidence
        value, plain = self.layout.sense * change, self.layout.sense * float(evidence.change(self._current, move))
        signals = [self.furnace.tags[column].signal for column in self.layout.free]
        margin = evidence.margin(self._current, move, np.array([entry.noise if entry else 0.0 for entry in signals]))
        lower, upper = min(value, plain) - margin, max(value, plain) + margin
        return Gain(rounded(value), rounded(lower), rounded(upper), "observational")

    def expected(self, move: Floats) -> Expected:
        prospects = self.assess(move[None])
        change, values = float(prospects.change[0]), self.now.values + prospects.changes[0]
        physical = physical_changes(self.furnace, self.now.values, self.now.values)
        detections = {
            tag.name: rounded(tag.to_own(values[column]))
            for column, tag in enumerate(self.furnace.process_tags)
            if tag.role is Role.DETECTION
            and (column in self.advisor.detection_columns or signal(tag) in physical)
            and np.isfinite(values[column])
        }
        return Expected(
            mean=rounded(self.now.level + change),
            sd=rounded(prospects.sd[0]),
            gur=known(values[self.layout.gur]),
            gain=self.gain(move, change) if move.any() else None,
            detections=detections,
        )


def rounded(value: float) -> float:
    return float(f"{value:.6g}")


def known(value: float) -> float | None:
    return rounded(value) if np.isfinite(value) else None
