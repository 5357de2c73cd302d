"""The 90 % interval: a model of the error's size, learnt online, under a conformal quantile for each tail."""

from dataclasses import dataclass

import numpy as np

from tuyere_models.forecast import conformal
from tuyere_models.forecast.memory import Memory
from tuyere_models.forecast.recursive import Recursive
from tuyere_plant.arrays import Flags, Floats

# The size is the usual error times each sign to a power, which starts here and is learnt:
#      recent errors: hours, weeks | trees, analogues | the predicted move, a doubted value, reduced blast, a constant
_POWERS = np.array([0.15, 0.2, 0.7, 0.3, 0.1, 0.4, 0.4, 0.0])
_SIZE = Recursive("powers", np.array([0.015, 0.03, 0.03, 0.03, 0.015, 0.08, 0.08, 0.015]), 1500.0)
_SOFTENING, _LOG_SPREAD = 0.3, 0.6
"""An error near zero would count for too much in logarithms. The second is the spread of the softened logarithm."""


@dataclass(frozen=True)
class Signs:
    """What hints at the size of each of a block's errors. (hours, horizons) unless stated."""

    usual: Floats
    widening: Floats
    """(hours, 1) Imposed while a measurement is overdue, since history holds too few such hours to learn it from."""
    trend: Floats
    """(hours, 2)"""
    spreads: tuple[Floats, Floats]
    """The absolute error that the trees expect, and that the analogues do."""
    move: Floats
    alarms: Flags
    """(hours, 2) The latest measurement is doubted; the furnace is on reduced blast."""


@dataclass(frozen=True)
class Interval:
    below: Floats
    above: Floats
    sd: Floats
    calibrated: Flags


def interval(memory: Memory, signs: Signs, errors: Floats, wait: Floats) -> Interval:
    """`errors` are the published values', from the hours still awaited."""
    hours, usual = len(signs.usual), signs.usual
    keep = len(errors) - hours
    ratios = np.full((*usual.shape, len(_POWERS)), np.e)
    ratios[..., :2] = signs.trend[:, None]
    ratios[..., 2], ratios[..., 3] = signs.spreads / usual
    ratios[..., 4] = 0.5 + np.abs(signs.move) / usual
    ratios[..., 5:7] = np.where(signs.alarms, np.e, 1.0)[:, None]
    terms = np.log(ratios.clip(0.1, 10))
    start = usual * signs.widening * np.exp(terms @ _POWERS)
    wanted = np.log(np.abs(errors) / memory.extend("expected", start, keep) + _SOFTENING) / _LOG_SPREAD
    size = start * np.exp(_LOG_SPREAD * _SIZE.predict(memory, terms, wanted, wait).clip(-3, 3))
    times = conformal.multiples(memory, errors / memory.extend("size", size, keep), wait, hours)
    return Interval(size * times.below, size * times.above, size * times.sd, times.count >= conformal.FEWEST)
