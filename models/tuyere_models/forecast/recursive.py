"""Recursive least squares whose coefficients wander, and return to zero when nothing holds them.

It is a Kalman filter on a mean-reverting state. Unlike plain forgetting, its covariance is bounded by the prior's, so
years of constant inputs cannot wind it up. A large error counts as a noisier observation, which bounds its effect.
"""

from dataclasses import dataclass

import numpy as np

from tuyere_models.compiled import compiled
from tuyere_models.forecast.memory import Memory
from tuyere_plant.arrays import Floats


@dataclass(frozen=True)
class Recursive:
    name: str
    variances: Floats
    """Of each coefficient beforehand, where an ordinary error has variance one."""
    lifetime: float
    """Hours in which a coefficient fades."""

    def predict(self, memory: Memory, regressors: Floats, wanted: Floats, wait: Floats) -> Floats:
        """Takes the block's (hours, horizons, terms), and outcomes that begin with the hours still awaited."""
        hours, horizons, terms = regressors.shape
        slopes = memory.state(f"{self.name}.slopes", (horizons, terms))
        learnt = memory.state(f"{self.name}.learnt", (horizons, terms, terms))
        regressors = memory.extend(f"{self.name}.regressors", regressors, len(wanted) - hours)
        predicted, gain = np.zeros((hours, horizons)), np.empty(terms)
        _filter(regressors, wanted, wait, self.variances, 1 - 1 / self.lifetime, slopes, learnt, gain, predicted)
        return predicted


@compiled
def _filter(
    regressors: Floats,
    wanted: Floats,
    wait: Floats,
    variances: Floats,
    fading: float,
    slopes: Floats,
    learnt: Floats,
    gain: Floats,
    predicted: Floats,
) -> None:
    """The covariance is the prior's less `learnt`."""
    earlier, terms = len(wanted) - len(predicted), len(variances)
    for now in range(earlier, len(wanted)):
        for ahead in range(len(slopes)):
            for i in range(terms):
                slopes[ahead, i] *= fading
                for j in range(terms):
                    learnt[ahead, i, j] *= fading * fading
            for then in range(now - earlier, now):
                if wait[then, ahead] != now - then:
                    continue
                error, doubt = wanted[then, ahead], 0.0
                for i in range(terms):
                    total = variances[i] * regressors[then, ahead, i]
                    for j in range(terms):
                        total -= learnt[ahead, i, j] * regressors[then, ahead, j]
                    gain[i] = total
                    doubt += total * regressors[then, ahead, i]
                    error -= slopes[ahead, i] * regressors[then, ahead, i]
                if np.isnan(error):
                    continue
                trust = 1 / (doubt + max(1.0, abs(error) / np.sqrt(1 + doubt)))
                for i in range(terms):
                    slopes[ahead, i] += gain[i] * trust * error
                    for j in range(terms):
                        learnt[ahead, i, j] += gain[i] * gain[j] * trust
            for i in range(terms):
                predicted[now - earlier, ahead] += slopes[ahead, i] * regressors[now, ahead, i]
