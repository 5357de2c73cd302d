"""Real events that cleaning must leave alone: stops, reduced blast, channelling and stove changes."""

from dataclasses import dataclass

import numpy as np

from tuyere_plant.arrays import Floats
from tuyere_simulator.timeline import Episode, Timeline

RESTART_HOURS = 24
STOVE_MINUTES = 70


@dataclass(frozen=True)
class Upsets:
    load: Floats
    """The share of the blast set-point that is blown: 0 in a stop."""
    channelling: Floats
    """Gas that bypasses the burden, as the points of GUR that it costs."""
    episodes: tuple[Episode, ...]


def draw_upsets(timeline: Timeline, random: np.random.Generator, enabled: bool) -> Upsets:
    load, channelling = np.ones(len(timeline)), np.zeros(len(timeline))
    if not enabled:
        return Upsets(load, channelling, ())
    episodes = []
    for rows in timeline.spans(random, every_hours=24 * 8, lasting=(1, 8)):
        load[rows] = random.uniform(0.68, 0.9)
        episodes.append(Episode("reduced_blast", rows))
    for rows in timeline.spans(random, every_hours=24 * 60, lasting=(8, 36)):
        restart = slice(rows.stop, min(len(timeline), rows.stop + timeline.samples(RESTART_HOURS)))
        ramp = np.linspace(0.45, 1, timeline.samples(RESTART_HOURS))[: restart.stop - restart.start]
        load[rows], load[restart] = 0, np.minimum(load[restart], ramp)
        episodes += [Episode("stop", rows), Episode("restart", restart)]
    for rows in timeline.spans(random, every_hours=24 * 3, lasting=(3, 10)):
        channelling[rows] += random.triangular(2, 2, 8) * np.exp(-np.linspace(0, 4, rows.stop - rows.start))
        episodes.append(Episode("channelling", rows))
    return Upsets(load, channelling, tuple(sorted(episodes, key=lambda episode: episode.rows.start)))


def stove_cycle(timeline: Timeline, random: np.random.Generator) -> tuple[Floats, Floats]:
    """The share of the blast that each sample keeps through stove changes, and the stove's swing in degrees."""
    period = 60 // timeline.per_hour
    minutes = np.arange(len(timeline) * period).reshape(-1, period) % STOVE_MINUTES
    changing = (minutes < 6).mean(axis=1)
    return 1 - changing * random.uniform(0.02, 0.05, len(timeline)), 10 * (0.5 - minutes.mean(axis=1) / STOVE_MINUTES)
