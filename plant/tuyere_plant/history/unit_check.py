"""Stops training on a unit that cannot be right."""

from dataclasses import dataclass

import numpy as np

from tuyere_plant.arrays import Floats
from tuyere_plant.clock import DAY
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace, Tag
from tuyere_plant.readings import Readings, is_sentinel
from tuyere_plant.signals import Signal
from tuyere_plant.units import conversion
from tuyere_plant.usual import OTHER_UNITS, WORKING_RANGES

_MOST_SAMPLES = 50_000
_LONGEST_STOP = 14 * DAY
_WITNESSES = ("blast_volume", "blast_pressure", "top_gas_co2")
_SCALES = (1e4, 1e3, 100, 10, 0.1, 0.01, 1e-3)


@dataclass(frozen=True)
class UnitGuess:
    unit: str
    scale: float = 1

    def __str__(self) -> str:
        return f'unit = "{self.unit}"' + ("" if self.scale == 1 else f", scale = {self.scale:g}")


def check_units(furnace: Furnace, readings: Readings) -> None:
    if faults := unit_faults(furnace, readings):
        raise InputError("\n".join(faults))


def unit_faults(furnace: Furnace, readings: Readings) -> list[str]:
    levels = {
        tag: level
        for column, tag in enumerate(furnace.tags)
        if tag.signal and (level := working_level(readings.values[:, column])) is not None
    }
    wrong = {tag: level for tag, level in levels.items() if not _is_working(tag, level)}
    if wrong and np.ptp(readings.time) < _LONGEST_STOP:
        # So short a history may be all stop or restart, when low values are true.
        blowing = any(tag.signal and tag.signal.name in _WITNESSES for tag in levels.keys() - wrong.keys())
        wrong = {tag: level for tag, level in wrong.items() if _is_far_out(tag, level, blowing)}
    return [_fault(tag, tag.signal, level) for tag, level in wrong.items() if tag.signal]


def working_level(values: Floats) -> float | None:
    """What a tag reads while the furnace works: the upper quartile, so that stops and zeros do not count."""
    values = values[~np.isnan(values)]
    values = values[:: len(values) // _MOST_SAMPLES + 1]
    values = values[(values != 0) & ~is_sentinel(values)]
    return float(np.quantile(values, 0.75, method="higher")) if len(values) else None


def likely_unit(signal: Signal, level: float) -> UnitGuess | None:
    """The commonest unit in which `level` is what a working furnace shows."""
    units = (signal.unit, *OTHER_UNITS.get(signal.name, OTHER_UNITS.get(signal.unit, ())))
    guesses = [UnitGuess(*unit) if isinstance(unit, tuple) else UnitGuess(unit) for unit in units]
    guesses += [UnitGuess(signal.unit, scale) for scale in _SCALES if signal.unit not in ("degC", "%")]
    return next((guess for guess in guesses if fits(signal, level, guess)), None)


def fits(signal: Signal, level: float, guess: UnitGuess) -> bool:
    low, high = WORKING_RANGES.get(signal.name, (signal.low, signal.high))
    factor, offset = conversion(guess.unit, signal.unit)
    return low <= level * guess.scale * factor + offset <= high


def _working_range(tag: Tag) -> tuple[float, float]:
    if tag.signal is None or tag.plausible != (tag.signal.low, tag.signal.high):
        return tag.plausible
    return WORKING_RANGES.get(tag.signal.name, tag.plausible)


def _is_working(tag: Tag, level: float) -> bool:
    low, high = _working_range(tag)
    return low <= tag.to_standard(level) <= high


def _is_far_out(tag: Tag, level: float, blowing: bool) -> bool:
    (low, high), standard = _working_range(tag), tag.to_standard(level)
    return standard > 1.3 * high or (standard < low / 3 and (blowing or not tag.role.is_process))


def _fault(tag: Tag, signal: Signal, level: float) -> str:
    (low, high), guess = _working_range(tag), likely_unit(signal, level)
    fix = f"it is probably {guess}" if guess else "check its signal, unit and scale"
    return (
        f'tag "{tag.name}" reads about {level:g} {tag.own_unit}, but {signal.name} on a working furnace is {low:g} to '
        f"{high:g} {signal.unit}; {fix} (if its unit is right, give the tag its own plausible = [low, high])"
    )
