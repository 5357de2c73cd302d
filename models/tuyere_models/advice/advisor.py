"""The model behind advice: SERCAM on moves of the controls and the material grades, with its evidence."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from tuyere_models.advice.episodes import find_episodes
from tuyere_models.advice.evidence import Evidence, weigh
from tuyere_models.advice.experience import Experience, gather_experience
from tuyere_models.advice.layout import Layout
from tuyere_models.block import Block, State
from tuyere_models.networks.design import Design, Inputs
from tuyere_models.networks.sercam import Draws, fit_sercam, sample
from tuyere_plant.arrays import Arrays, Floats, Ints
from tuyere_plant.furnace import Furnace

LEAST_DAYS = 7
_MOST_DAYS = 730
# Two months hold about a hundred independent episodes: too few for the paper's 50,000 weights.
_DESIGN = Design(encoder=(16,), dense=(32, 16), mixture=(32,), learning_rate=3e-3, weight_decay=0.1, max_steps=600)


@dataclass(frozen=True)
class Advisor:
    evidence: Evidence
    experience: Experience
    network: Arrays
    detection_columns: Ints

    @classmethod
    def load(cls, arrays: Arrays) -> "Advisor":
        def part(name: str) -> Arrays:
            return {key.removeprefix(name): value for key, value in arrays.items() if key.startswith(name)}

        evidence, experience = Evidence(**part("evidence.")), Experience(**part("experience."))
        return cls(evidence, experience, part("network."), arrays["detection_columns"])

    def respond(self, current: Floats, moves: Floats, materials: Floats) -> Draws:
        """Changes of the objective and of the detections, for each row of moves.

        The regression's effects pass straight to SERCAM's output, and its layers add what they leave unexplained.
        """
        draws = sample(self.network, moves, np.broadcast_to(materials, (len(moves), len(materials))))
        return Draws(draws.target + self.evidence.change(current, moves)[:, None], draws.detections)


def fit_advisor(furnace: Furnace, hours: Block) -> Arrays:
    """Fits on the last two years of `hours`. Empty without advice, a control, or `LEAST_DAYS` of usable hours."""
    layout, hours = Layout.of(furnace), hours[-24 * _MOST_DAYS :]
    if not furnace.advice.enabled or not len(layout.free) or len(hours) < 24 * LEAST_DAYS:
        return {}
    episodes = find_episodes(layout, hours)
    if len(episodes.outcome) < 24 * LEAST_DAYS:
        return {}
    with threadpool_limits(1):  # sums then add in one order on any machine
        evidence, unexplained = weigh(episodes)
        experience = gather_experience(furnace, layout, hours.clean[hours.state == State.RUNNING, 0])
        network = fit_sercam(Inputs(episodes.moves, episodes.materials, episodes.detections), unexplained, _DESIGN)
    parts = {"evidence": vars(evidence), "experience": vars(experience), "network": network}
    arrays = {f"{part}.{name}": value for part, values in parts.items() for name, value in values.items()}
    arrays |= {"detection_columns": episodes.detection_columns, "signature": np.array([layout.signature])}
    return {name: np.ascontiguousarray(value) for name, value in arrays.items()}


def why_unusable(furnace: Furnace, layout: Layout, arrays: Arrays | None) -> str | None:
    if not furnace.advice.enabled:
        return "advice is switched off in the furnace file"
    if not len(layout.free):
        return "the furnace file has no control that advice could move"
    if arrays is None:
        return "there is no trained model yet"
    if not arrays:
        return f"the model had under {LEAST_DAYS} days of steady running with measured {layout.label} to learn from"
    if arrays["signature"][0] != layout.signature:
        return "the furnace file's tags or aim have changed since the model was trained"
    return None
