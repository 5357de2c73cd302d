"""What the forecast carries from one block of hours to the next."""

from functools import cache

import numpy as np

from tuyere_models.compiled import compiled
from tuyere_plant.arrays import Arrays, Floats

_NO_CEILING = np.empty((0, 0))


class Memory:
    """A named corner of one flat set of arrays, which is all that a snapshot has to hold."""

    def __init__(self, arrays: Arrays, prefix: str = "") -> None:
        self._arrays, self._prefix = arrays, prefix

    def part(self, name: str) -> "Memory":
        return Memory(self._arrays, f"{self._prefix}{name}.")

    def get(self, name: str) -> Floats | None:
        return self._arrays.get(self._prefix + name)

    def state(self, name: str, shape: tuple[int, ...], start: float = 0.0) -> Floats:
        """An array for the caller to update in place."""
        key = self._prefix + name
        if key not in self._arrays:
            self._arrays[key] = np.full(shape, start)
        return self._arrays[key]

    def extend(self, name: str, rows: Floats, keep: int) -> Floats:
        """The `keep` rows that went before (NaN at a cold start), followed by `rows`."""
        earlier = self.get(name)
        if earlier is None:
            earlier = self.state(name, (keep, *rows.shape[1:]), np.nan)
        joined = np.concatenate((earlier, rows))
        earlier[:] = joined[len(rows) :]
        return joined

    def smooth(self, name: str, values: Floats, half_lives: tuple[float, ...], ceiling: Floats | None = None) -> Floats:
        """Exponentially weighted means of (hours, columns), as (hours, half-lives, columns). NaN is skipped.

        A mean whose size is above `ceiling` starts afresh: an absurd value would otherwise take months to fade.
        """
        state = self.state(name, (2, len(half_lives), values.shape[1]))
        means = np.empty((len(values), *state.shape[1:]))
        ceiling = _NO_CEILING if ceiling is None else np.ascontiguousarray(ceiling)
        _smooth(np.ascontiguousarray(values), ceiling, _decays(half_lives), state, means)
        return means


@cache
def _decays(half_lives: tuple[float, ...]) -> Floats:
    return np.array([0.5 ** (1 / life) for life in half_lives])


@compiled
def _smooth(values: Floats, ceiling: Floats, decays: Floats, state: Floats, means: Floats) -> None:
    for hour in range(len(values)):
        for life in range(len(decays)):
            for column in range(values.shape[1]):
                mean, weight = state[0, life, column], state[1, life, column]
                if not np.isnan(values[hour, column]):
                    if len(ceiling) and abs(mean) > ceiling[hour, column]:
                        mean, weight = 0.0, 0.0
                    weight = decays[life] * weight + 1
                    mean += (values[hour, column] - mean) / weight
                    state[0, life, column], state[1, life, column] = mean, weight
                means[hour, life, column] = mean if weight > 0 else np.nan
