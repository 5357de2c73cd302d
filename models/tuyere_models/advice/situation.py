"""The furnace at the moment of advice, and whether it is fit to be moved."""

from dataclasses import dataclass

import numpy as np

from tuyere_models.advice.episodes import WINDOW
from tuyere_models.advice.layout import Layout
from tuyere_models.block import UNSTEADY, Block, State
from tuyere_plant.arrays import Floats
from tuyere_plant.clock import HOUR, milliseconds
from tuyere_plant.furnace import Furnace

_FRESH_HOURS = 2
_OBSTACLES = UNSTEADY | {State.NO_DATA: "no readings arrived in this hour"}


@dataclass(frozen=True)
class Situation:
    values: Floats
    """The newest known value of each process column, else NaN."""
    analyses: Floats
    """The newest result of each lab and material tag."""
    level: float
    """The objective's mean over the last `WINDOW` hours, else its newest value, else NaN."""
    measured: bool
    """Whether `level` is that mean."""
    stopped: bool
    obstacle: str | None
    """Why no move should be made now."""

    @classmethod
    def of(cls, furnace: Furnace, layout: Layout, hour: Block) -> "Situation":
        recent = hour.clean[0]
        values = recent[np.isfinite(recent).argmax(axis=0), np.arange(recent.shape[1])]
        if layout.phosphorus is None:
            samples, ages = recent[:, layout.gur], np.arange(len(recent), dtype=float)
        else:
            samples, ages = hour.assay[0, layout.phosphorus], hour.assay_age[0, layout.phosphorus]
        window = samples[np.isfinite(samples) & (ages < WINDOW)]
        state = State(hour.state[0])
        return cls(
            values=values,
            analyses=hour.assay[0, :, 0],
            level=float(window.mean() if len(window) else samples[np.isfinite(samples).argmax()]),
            measured=len(window) > 0,
            stopped=state is State.STOPPED,
            obstacle=_OBSTACLES.get(state) or _stale(furnace, layout, hour) or _upset(furnace, layout, recent),
        )

    def why_unassessable(self, layout: Layout) -> str | None:
        """Why not even a front can be computed."""
        blind = np.isnan(self.level) or np.isnan(self.values[layout.free]).all()
        return self.obstacle if self.stopped or blind else None


def _stale(furnace: Furnace, layout: Layout, hour: Block) -> str | None:
    heard = np.isfinite(hour.raw[0, :_FRESH_HOURS]).any(axis=0) & np.isfinite(hour.clean[0, 0])
    silent = [furnace.tags[column].label for column in layout.free if not heard[column]]
    silent += [] if heard[layout.gur] else ["GUR"]
    if silent:
        return f"the data are stale, with no good value of {', '.join(silent)} in the last {_FRESH_HOURS} hours"
    longest = milliseconds(furnace.advice.stale_assay) / HOUR
    if layout.phosphorus is not None and not hour.assay_age[0, layout.phosphorus, 0] <= longest:
        return f"the data are stale, with no phosphorus assay from the last {longest:g} hours"
    return None


def _upset(furnace: Furnace, layout: Layout, recent: Floats) -> str | None:
    fall, _ = _fall(recent[:, layout.gur])
    if fall > furnace.advice.upset_gur_points:
        return f"the furnace is upset, with GUR {fall:.1f} points below its recent level"
    if (column := furnace.signal_columns.get("blast_volume")) is not None:
        fall, usual = _fall(recent[:, column])
        if usual > 0 and 100 * fall / usual > furnace.advice.upset_blast_percent:
            return f"the furnace is upset, with the blast {100 * fall / usual:.0f} % below its recent level"
    return None


def _fall(newest_first: Floats) -> tuple[float, float]:
    """How far the last few hours dipped below the median, and that median."""
    known = newest_first[np.isfinite(newest_first)]
    if not len(known):
        return 0.0, 0.0
    usual = float(np.median(known))
    return usual - float(known[:_FRESH_HOURS].min()), usual
