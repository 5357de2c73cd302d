"""Everything that bounds tonight's move, each limit under the name that the message gives it."""

from dataclasses import dataclass

import numpy as np

from tuyere_models.advice.blast import Blast, guarded, physical_changes
from tuyere_models.advice.experience import Experience
from tuyere_models.advice.layout import Layout, signal
from tuyere_models.advice.situation import Situation
from tuyere_plant.arrays import Floats
from tuyere_plant.furnace import Furnace, Tag

_ROUNDING = 1e-5  # messages carry six digits, and rounding must not cross a limit
_LEAST_STEP = 0.1  # of the daily move, or of a quarter of the training range if that is less
_FORMULA_ERROR = 0.1  # the share of a move kept in hand where a general formula foretells it
_BINDING = 0.03
_ENRICHMENT, _FLAME, _DROP, _PRODUCTION, _DISTANCE = range(-5, 0)


@dataclass(frozen=True)
class Limit:
    """Bounds on the change of one quantity: a tag's column, or one of those that `Limits.excess` appends."""

    name: str
    quantity: int
    low: float
    high: float
    scale: float
    """A change that counts as large."""


class Limits:
    """A stated limit is kept whatever the present value. A learnt one only forbids going further out."""

    def __init__(
        self, furnace: Furnace, layout: Layout, experience: Experience, now: Situation, lately: Floats
    ) -> None:
        """`lately` holds the sign of each free control's recently advised move."""
        self._furnace, self._layout, self._experience, self._now = furnace, layout, experience, now
        self.all = [*self._stated(), *self._on_controls(lately), *self._on_furnace()]
        steps = [self._daily_move(furnace.tags[column], now.values[column]) for column in layout.free]
        self._least_step = _LEAST_STEP * np.nan_to_num(np.minimum(steps, np.ptp(experience.controls, axis=0) / 4))
        self._quantity = np.array([limit.quantity for limit in self.all])
        self._low, self._high, self._scale = np.array([(lim.low, lim.high, lim.scale) for lim in self.all]).T

    def practical(self, moves: Floats) -> Floats:
        """Drops any step too small for an operator to bother with."""
        return np.where(np.abs(moves) < self._least_step, 0.0, moves)

    def box(self) -> tuple[Floats, Floats]:
        """The least and greatest move of each free control. Where limits conflict, none."""
        applies = self._quantity == self._layout.free[:, None]
        low, high = np.where(applies, self._low, -np.inf).max(axis=1), np.where(applies, self._high, np.inf).min(axis=1)
        return np.where(low <= high, low, 0), np.where(low <= high, high, 0)

    def excess(self, moves: Floats, changes: Floats) -> Floats:
        """(moves, limits) How far beyond each limit, given the expected change of each process column."""
        furnace, now, free = self._furnace, self._now.values, self._layout.free
        moved = np.tile(now, (len(moves), 1))
        moved[:, free] += moves
        physics = physical_changes(furnace, now, moved)
        quantities = np.column_stack([
            changes[:, : self._layout.gur],
            np.zeros((len(moves), len(furnace.analysis_tags))),
            physics["oxygen_enrichment"],
            physics["flame_temperature"],
            physics["pressure_drop"],
            Blast(furnace, moved).production - Blast(furnace, now).production,
            self._experience.distance(moved[:, free]) - self._experience.distance(now[free]),
        ])[:, self._quantity]  # fmt: skip
        excess: Floats = np.maximum(self._low - quantities, quantities - self._high) / self._scale - 1e-9
        return excess

    def broken(self, excess: Floats) -> tuple[str, ...]:
        return tuple(limit.name for limit, beyond in zip(self.all, excess, strict=True) if beyond > 0)

    def binding(self, excess: Floats) -> tuple[str, ...]:
        return self.broken(excess + _BINDING)

    def _stated(self) -> list[Limit]:
        limits = []
        values = np.append(self._now.values[:-1], self._now.analyses)
        for column, (tag, value) in enumerate(zip(self._furnace.tags, values, strict=True)):
            if tag.limits and np.isfinite(value):
                low, high = tag.limits[0] - value, tag.limits[1] - value
                scale = min(self._daily_move(tag, value) or np.inf, (high - low) / 4, 0.05 * abs(value) or 1)
                limits.append(Limit(f"{tag.label}: plant limits", column, *_inside(low, high, value), scale))
            if tag.max_move is not None and column not in self._layout.free and np.isfinite(value):
                limits.append(
                    _either_way(f"{tag.label}: daily move", column, (1 - _FORMULA_ERROR) * tag.max_move, value)
                )
        return limits

    def _on_controls(self, lately: Floats) -> list[Limit]:
        limits = []
        for column, (least, _, most), way in zip(self._layout.free, self._experience.controls.T, lately, strict=True):
            tag, value = self._furnace.tags[column], self._now.values[column]
            # Starting a supply that is off, or moving a control that never moved, is beyond what history can tell.
            if not (np.isfinite(value) and most > least) or (tag.signal and value <= tag.signal.noise):
                limits.append(Limit(f"{tag.label}: off, unknown or never varied", column, 0, 0, 1))
                continue
            step = self._daily_move(tag, value)
            limits.append(_either_way(f"{tag.label}: daily move", column, step, value))
            scale = min(step or np.inf, most - least)
            limits.append(_no_further(f"{tag.label}: training range", column, least - value, most - value, scale))
            if way:
                low, high = (0, np.inf) if way > 0 else (-np.inf, 0)
                limits.append(Limit(f"{tag.label}: no reversal of recent advice", column, low, high, scale))
        return limits

    def _on_furnace(self) -> list[Limit]:
        furnace, settings, usual = self._furnace, self._furnace.advice, self._experience
        now = guarded(furnace, self._now.values)
        flame, drop = usual.flame_temperature - now["flame_temperature"], usual.pressure_drop - now["pressure_drop"]
        made, loss = float(now["production"]), settings.production_loss_percent / 100
        floor = max(made, usual.production[1]) * (1 - loss) - made
        room = 1 - float(usual.distance(self._now.values[self._layout.free]))
        limits = [
            _no_further("Flame temperature: training range", _FLAME, flame[0], flame[2], 30),
            _no_further("Pressure drop: training range", _DROP, -np.inf, drop[2], 5),
            _no_further("Production: least allowed", _PRODUCTION, floor, np.inf, 0.02 * made),
            _no_further("Distance from the training data", _DISTANCE, -np.inf, room, 0.5),
        ]
        for name, label, quantity, step in (
            ("oxygen_flow", "Oxygen enrichment", _ENRICHMENT, settings.enrichment_move_points),
            ("flame_temperature", "Flame temperature", _FLAME, settings.flame_temperature_move_c),
            ("pressure_drop", "Pressure drop", _DROP, settings.pressure_drop_move_kpa),
        ):
            if (tag := furnace.tag_for(name)) is None or tag.max_move is None:
                share = 1.0 if quantity == _ENRICHMENT else 1 - _FORMULA_ERROR
                limits.append(_either_way(f"{label}: daily move", quantity, share * step, 1000 * step))
        return limits

    def _daily_move(self, tag: Tag, value: float) -> float:
        if tag.max_move is not None:
            return tag.max_move
        settings = self._furnace.advice
        oxygen_per_point = float(Blast(self._furnace, self._now.values).oxygen_per_point)
        return {
            "blast_volume": value * settings.blast_move_percent / 100,
            "oxygen_flow": oxygen_per_point * settings.enrichment_move_points,
            "coal_rate": settings.coal_move_t_per_h,
            "blast_temperature": settings.blast_temperature_move_c,
        }.get(signal(tag), 0.0)


def _either_way(name: str, quantity: int, step: float, value: float) -> Limit:
    step = min(step, 1e12)  # max_move may be inf
    return Limit(name, quantity, *_inside(-step, step, 2 * abs(value) + 2 * step), step or 1)


def _no_further(name: str, quantity: int, low: float, high: float, scale: float) -> Limit:
    """An unknown bound does not apply."""
    low, high = (-np.inf if np.isnan(low) else min(low, 0)), (np.inf if np.isnan(high) else max(high, 0))
    return Limit(name, quantity, low, high, scale)


def _inside(low: float, high: float, value: float) -> tuple[float, float]:
    """Narrows bounds on a change by the rounding error, without ever excluding no change if they allowed it."""
    margin = _ROUNDING * abs(value)
    return (low + margin if low > 0 else min(low + margin, 0)), (high - margin if high < 0 else max(high - margin, 0))
