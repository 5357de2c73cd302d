"""Whether the furnace is running, judged by the wind against its own usual level.

A stop needs a witness: blast volume, blast pressure or top pressure. Oxygen and coal are none, since a furnace can run
for days without them, and neither are blanks alone. Cold blast pressure speaks only when the others are blank, because
the blower keeps turning in a stop.
"""

import numpy as np

from tuyere_models.block import GUR, State
from tuyere_models.compiled import compiled
from tuyere_plant.arrays import Arrays, Codes, Flags, Floats, Ints, any_in_row
from tuyere_plant.furnace import Furnace

# Each witness, and a level in its standard unit below which no furnace is blowing.
_WITNESSES = {"blast_volume": 100.0, "blast_pressure": 20.0, "top_pressure": 3.0, "cold_blast_pressure": 20.0}
_NO_WIND = tuple(_WITNESSES.values())
_VOLUME, _COLD_BLAST = 0, 3
STOPPED_BELOW = 0.25
REDUCED_BELOW = 0.85
PRESSURE_REDUCED_BELOW = 0.7
"""Pressures fall faster than volume. With no top gas either, this is a stop."""
RISE, FALL = 1 / 24, 1 / 240
"""The usual level follows a rise within a day and a fall within ten, so a lasting cut becomes the new usual."""
SHORTEST_RESTART, LONGEST_RESTART = 2, 48
"""A restart lasts as many hours as the stop did, within these bounds."""


class OperatingState:
    def __init__(self, furnace: Furnace, memory: Arrays | None = None) -> None:
        self._columns = np.array([furnace.signal_columns.get(name, -1) for name in _WITNESSES])
        self.memory = memory or {"usual": np.zeros(len(_WITNESSES)), "restart": np.zeros(1, np.int64)}

    def judge(self, means: Floats) -> Codes:
        states = np.empty(len(means), np.int8)
        witnesses = np.where(self._columns >= 0, means[:, self._columns], np.nan)
        empty = ~any_in_row(~np.isnan(means))
        usual, restart = self.memory["usual"], self.memory["restart"]
        _judge(np.ascontiguousarray(witnesses), means[:, GUR].copy(), empty, usual, restart, states)
        return states


@compiled
def _share(level: float, usual: float, no_wind: float) -> float:
    if level < no_wind:
        return 0.0
    return level / usual if usual > 0 or np.isnan(level) else 1.0


@compiled
def _wind(levels: Floats, usual: Floats, has_gas: bool) -> State:
    highest, low_pressures, pressures = -1.0, 0, 0
    for witness in range(_COLD_BLAST + 1):
        share = _share(levels[witness], usual[witness], _NO_WIND[witness])
        if np.isnan(share) or (witness == _COLD_BLAST and highest >= 0):
            continue
        highest = max(highest, share)
        pressures += witness != _VOLUME
        low_pressures += witness != _VOLUME and share < PRESSURE_REDUCED_BELOW
    volume = _share(levels[_VOLUME], usual[_VOLUME], _NO_WIND[_VOLUME])
    if 0 <= highest < STOPPED_BELOW:
        return State.STOPPED
    if volume >= STOPPED_BELOW:
        return State.REDUCED if volume < REDUCED_BELOW else State.RUNNING
    # The flow meter is blank, or shows nothing while a pressure holds: the pressures decide.
    if pressures and low_pressures == pressures:
        return State.REDUCED if has_gas else State.STOPPED
    return State.RUNNING


@compiled
def _judge(witnesses: Floats, gur: Floats, empty: Flags, usual: Floats, restart: Ints, states: Codes) -> None:
    for hour in range(len(states)):
        state = State.NO_DATA if empty[hour] else _wind(witnesses[hour], usual, not np.isnan(gur[hour]))
        if state == State.STOPPED:
            restart[0] = min(max(restart[0] + 1, SHORTEST_RESTART), LONGEST_RESTART)
        elif restart[0] > 0:
            restart[0] -= 1
            state = State.NO_DATA if empty[hour] else State.RESTARTING
        elif not np.isnan(gur[hour]):
            for witness in range(len(usual)):
                level = witnesses[hour, witness]
                if level >= max(_NO_WIND[witness], STOPPED_BELOW * usual[witness]):
                    rate = 1.0 if usual[witness] == 0 else RISE if level > usual[witness] else FALL
                    usual[witness] += rate * (level - usual[witness])
        states[hour] = state.value
