"""Recurring patterns: what followed, in the last three weeks, when the hours before looked like these.

An analyser's purge, a stove or a charging cycle need have no whole period, and may come and go. So nothing periodic
is fitted: every earlier hour is weighted by how closely its run-up matches the present one, and the errors that
followed are averaged. With no close match the answer is near zero.
"""

import numpy as np

from tuyere_models.compiled import compiled
from tuyere_models.forecast.memory import Memory
from tuyere_plant.arrays import Floats

_MATCHES = np.array([[0.70, 8.0, 1.0], [0.90, 12.0, 0.3], [0.98, 16.0, 0.02]])
"""A short, a middle and a long run-up: its hourly fading, how sharply a match is preferred, and the weight of zero."""
_FADING_HOURS = 200.0
_NEAREST = 4


def analogues(memory: Memory, signs: Floats, errors: Floats, wait: Floats, floor: Floats) -> tuple[Floats, Floats]:
    """The mean error and mean absolute error after like hours, (hours, horizons, run-ups) each.

    `signs` is the block's (hours, channels). `errors` and `wait` begin with the earlier hours. `floor` is each hour's
    usual error.
    """
    recall = len(errors) - len(signs)
    signs = memory.extend("analogues.signs", signs, recall)
    signs[np.isnan(signs)] = 0.0
    sums = memory.state("analogues.sums", (len(_MATCHES), 2, recall))
    totals = np.zeros((3, len(floor), errors.shape[1], len(_MATCHES)))
    _match(signs, errors, wait, floor, _MATCHES, sums, totals)
    weight = totals[0] + _MATCHES[:, 2]
    return totals[1] / weight, (totals[2] + _MATCHES[:, 2] * floor[:, None, None]) / weight


@compiled
def _match(
    signs: Floats, errors: Floats, wait: Floats, floor: Floats, matches: Floats, sums: Floats, totals: Floats
) -> None:
    recall = sums.shape[2]
    for hour in range(len(floor)):
        now = recall + hour
        for lag in range(_NEAREST, recall):
            then = now - lag
            apart, size = 0.0, 0.0
            for channel in range(signs.shape[1]):
                apart += (signs[now, channel] - signs[then, channel]) ** 2
                size += signs[now, channel] ** 2 + signs[then, channel] ** 2
            for match in range(len(matches)):
                sums[match, 0, lag] = matches[match, 0] * sums[match, 0, lag] + apart
                sums[match, 1, lag] = matches[match, 0] * sums[match, 1, lag] + size
                unlike = (sums[match, 0, lag] + floor[hour] ** 2) / (sums[match, 1, lag] + floor[hour] ** 2)
                weight = np.exp(-matches[match, 1] * unlike - lag / _FADING_HOURS)
                for ahead in range(errors.shape[1]):
                    if wait[then, ahead] <= lag and not np.isnan(errors[then, ahead]):
                        totals[0, hour, ahead, match] += weight
                        totals[1, hour, ahead, match] += weight * errors[then, ahead]
                        totals[2, hour, ahead, match] += weight * abs(errors[then, ahead])
