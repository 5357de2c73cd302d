"""What is known about GUR as an hour closes."""

import numpy as np

from tuyere_models.block import GUR, LAGS, Block, State, Verdict
from tuyere_models.forecast.memory import Memory
from tuyere_models.forecast.process import MOVES, Process
from tuyere_models.forecast.target import Situation, Target
from tuyere_plant.arrays import Codes, Flags, Floats
from tuyere_plant.furnace import Furnace

_LARGEST_SPIKE = 6.0
"""Points by which a value that cleaning set aside may still move the features."""
_LARGEST_DILUTION = 5.0


class GurView:
    def __init__(self, furnace: Furnace, target: Target, memory: Memory) -> None:
        self.target, self._memory = target, memory
        self._gases = [furnace.signal_columns.get(name) for name in ("top_gas_co", "top_gas_co2")]
        by_tag = [tag.name for tag in furnace.process_tags for _ in range(MOVES)]
        self.inputs = [*by_tag, *["CO + CO2"] * 4, *[target.label] * 4, "operating state"]
        """What each column of `Situation.others` comes from."""

    def situation(self, hours: Block, process: Process) -> Situation:
        measured, clean = process.measured[:, :, GUR], hours.clean[:, :, GUR]
        raw = np.where(measured, hours.raw[:, :, GUR], np.nan)
        rows, latest = np.arange(len(hours)), measured.argmax(axis=1)
        last = raw[rows, latest]
        age = np.where(np.isnan(last), np.inf, latest)
        accepted = np.where(np.isnan(clean), raw, clean)
        spike = np.where(measured, raw - accepted, 0.0)
        level = np.where(process.blowing & (age <= self.target.stale_after), accepted[rows, latest], np.nan)
        past = accepted + spike.clip(-_LARGEST_SPIKE, _LARGEST_SPIKE) - level[:, None]

        dilution = self._dilution(hours, process)
        step = np.abs(past[:, 0] - past[:, 1])
        gap = np.where(process.blowing, age > 0, np.nan)
        smooth = self._memory.smooth(
            "gur", np.column_stack([level, np.where(age > 0, np.nan, step), gap]), (3.0, 12.0, 72.0)
        )
        others = [
            process.moves[:, :GUR].reshape(len(hours), -1),
            dilution,
            smooth[:, :2, 1],
            smooth[:, :2, 2],
            hours.state != State.RUNNING.value,
        ]
        return Situation(
            level=level,
            last=last,
            age=age,
            overdue=age,
            doubted=hours.verdict[:, 0, GUR] == Verdict.OUTLIER.value,
            known=raw[:, : self.target.patience],
            own=_shape(
                past, smooth[:, :, 0] - level[:, None], process.moves[:, GUR, -1], measured, dilution, hours.state
            ),
            others=np.column_stack(others),
            volatility=smooth[:, 1:, 1].mean(axis=1),
            rhythm=0.25 * dilution[:, 0],
        )

    def _dilution(self, hours: Block, process: Process) -> Floats:
        """CO + CO2 against its usual level over the last four hours. An analyser's purge shows here first."""
        co, co2 = self._gases
        if co is None or co2 is None:
            return np.zeros((len(hours), 4))
        total = hours.raw[:, :4, co] + hours.raw[:, :4, co2]
        usual = self._memory.smooth("gas", np.where(process.blowing[:, None], total[:, :1], np.nan), (12.0,))[:, 0]
        dilution: Floats = np.fmin(np.fmax(total - usual, -_LARGEST_DILUTION), _LARGEST_DILUTION)
        return dilution


def _shape(past: Floats, levels: Floats, newest: Floats, measured: Flags, dilution: Floats, states: Codes) -> Floats:
    """A dip recovers at a pace that depends on its cause: the analyser, a cut in the wind, a stop, or none of them."""
    filled = np.where(np.isnan(past), 0.0, past)
    ranked = np.sort(filled, axis=1)
    recent = np.column_stack([filled[:, 1], levels[:, :2]])
    return np.column_stack(
        [
            filled,
            levels,
            newest,
            ranked[:, [0, LAGS // 2, -1]],
            np.maximum(levels[:, 0], 0),
            np.abs(filled[:, 1]),
            ~measured[:, :3],
            recent[:, :2] * np.tanh(np.maximum(-dilution[:, :1], 0) / 2),
            recent * ~measured[:, 1:2],
            levels * (states == State.REDUCED.value)[:, None],
            levels * (states == State.RESTARTING.value)[:, None],
        ]
    )
