"""What is learnt online on top of the fitted members: a recursive member, and weights over all the members."""

import numpy as np

from tuyere_models.forecast.fitted import Members
from tuyere_models.forecast.memory import Memory
from tuyere_models.forecast.recursive import Recursive
from tuyere_models.forecast.target import Situation
from tuyere_plant.arrays import Floats

_OWN_VARIANCE, _OWN_LIFETIME = 0.002, 100.0
# What each term adds to the linear model and the trees, and how far that may wander:
#           linear  trees  SERCAM  the three analogues  recursive  constant
_START = np.array([0.0, -0.2, 0.1, 0.3, 0.3, 0.2, 0.5, 0.0])
_BLEND = Recursive("blend", np.array([0.005, 0.015, 0.01, 0.015, 0.015, 0.015, 0.015, 0.006]), 150.0)


def adaptation(
    memory: Memory, situation: Situation, members: Members, shifts: Floats, usual: Floats, wanted: Floats, wait: Floats
) -> Floats:
    """The correction, (hours, horizons). `wanted` is the members' errors over `usual`, from the hours still awaited."""
    own = np.where(np.isnan(situation.own), 0.0, situation.own)[:, None] / usual[..., None]
    recursive = Recursive("own", np.full(own.shape[2], _OWN_VARIANCE), _OWN_LIFETIME)
    terms = np.ones((*usual.shape, len(_START)))
    terms[..., 0], terms[..., 1], terms[..., 2], terms[..., 3:6] = (
        members.linear,
        members.trees,
        members.network,
        shifts,
    )
    terms[..., :6] /= usual[..., None]
    terms[..., 6] = recursive.predict(memory, own.clip(-10, 10), wanted, wait)
    start = terms @ _START
    left = wanted - memory.extend("start", start, len(wanted) - len(start))
    correction: Floats = usual * (start + _BLEND.predict(memory, terms, left, wait))
    return correction
