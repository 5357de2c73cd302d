"""Recurring patterns: what followed, in the last two weeks, when the hours before looked like these.

An analyser's purge, a stove or a charging cycle need have no whole period, and may come and go. So nothing periodic
is fitted: every earlier hour is weighted by how closely its run-up matches the present one, and the errors that
followed are averaged. With no close match the answer is near zero.
"""

from dataclasses import dataclass

import numpy as np

from tuyere_models.compiled import compiled
from tuyere_models.forecast.memory import Memory
from tuyere_plant.arrays import Floats

_MATCHES = np.array([[0.5, 7.5, 1.5], [0.85, 11.0, 0.3], [0.97, 16.0, 0.03]])
"""A short, a middle and a long run-up: its hourly fading, how sharply a match is preferred, and the weight of zero."""
_FADING_HOURS = 200.0
_NEAREST = 4
_SHIFT_REACH, _SPREAD_REACH = 3.0, 10.0
"""The most that one error counts, in the usual errors of its time."""


@dataclass(frozen=True)
class Analogues:
    shifts: Floats
    """(hours, horizons, run-ups) The error that followed like hours."""
    spread: Floats
    """(hours, horizons) Its mean absolute size."""


def analogues(memory: Memory, signs: Floats, errors: Floats, wait: Floats, usual: Floats) -> Analogues:
    """`signs` is the block's (hours, channels). The others are (earlier hours + the block's, horizons)."""
    hours = len(signs)
    recall = len(errors) - hours
    signs = memory.extend("analogues.signs", np.where(np.isnan(signs), 0.0, signs), recall)
    signs = np.ascontiguousarray(signs)
    sums = memory.state("analogues.sums", (len(_MATCHES), 2, recall))
    totals = np.zeros((hours, errors.shape[1], len(_MATCHES), 3))
    _match(signs, errors, wait, usual, _MATCHES, sums, totals)
    weight = totals[..., 0] + _MATCHES[:, 2]
    spreads = (totals[..., 2] + _MATCHES[:, 2] * usual[recall:, :, None]) / weight
    return Analogues(totals[..., 1] / weight, spreads.sum(axis=2) / len(_MATCHES))


@compiled
def _match(
    signs: Floats, errors: Floats, wait: Floats, usual: Floats, matches: Floats, sums: Floats, totals: Floats
) -> None:
    recall = sums.shape[2]
    for hour in range(len(totals)):
        now = recall + hour
        floor = usual[now, 0] ** 2
        for lag in range(_NEAREST, recall):
            then = now - lag
            apart, size = 0.0, 0.0
            for channel in range(signs.shape[1]):
                apart += (signs[now, channel] - signs[then, channel]) ** 2
                size += signs[now, channel] ** 2 + signs[then, channel] ** 2
            if np.isnan(apart):
                continue
            for match in range(len(matches)):
                sums[match, 0, lag] = matches[match, 0] * sums[match, 0, lag] + apart
                sums[match, 1, lag] = matches[match, 0] * sums[match, 1, lag] + size
                unlike = (sums[match, 0, lag] + floor) / (sums[match, 1, lag] + floor)
                weight = np.exp(-matches[match, 1] * unlike - lag / _FADING_HOURS)
                for ahead in range(errors.shape[1]):
                    error, unit = errors[then, ahead], usual[then, ahead]
                    if wait[then, ahead] <= lag and not np.isnan(error):
                        bounded = min(max(error, -_SHIFT_REACH * unit), _SHIFT_REACH * unit)
                        totals[hour, ahead, match, 0] += weight
                        totals[hour, ahead, match, 1] += weight * bounded
                        totals[hour, ahead, match, 2] += weight * min(abs(error), _SPREAD_REACH * unit)
