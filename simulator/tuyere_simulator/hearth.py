"""The iron side: the phosphorus balance, and the hearth's heat."""

import numpy as np

from tuyere_plant.arrays import Floats
from tuyere_simulator.scenario import ASSAY_NOISE, Scenario
from tuyere_simulator.settings import HIGHEST, LOWEST, USUAL, Settings

MIXING_HOURS = 3.0
IRON_IN_METAL = 94.5  # per cent
FUEL_PHOSPHORUS = 0.02  # per cent of the iron, from coke and coal ash
RECOVERY = 0.98

_HALF_RANGE = (np.array(HIGHEST) - LOWEST) / 2
_SLOPES = np.array(Settings(blast_volume=-0.25, oxygen_flow=-0.3, coal_rate=0.3, blast_temperature=0.35))
_OXYGEN_CURVATURE = 0.3
_BEST = -0.25 - 0.3 - 0.35 - 0.3**2 / (4 * _OXYGEN_CURVATURE)


def charged_phosphorus(grades: dict[str, Floats], heat: Floats, scenario: Scenario) -> Floats:
    """Per cent in the iron that drips into the hearth at the usual settings. A hotter hearth reduces more of it."""
    ore_per_tonne = IRON_IN_METAL / grades["sinter_tfe"]
    charged = grades["burden_phosphorus"] * ore_per_tonne + FUEL_PHOSPHORUS
    return RECOVERY * charged + scenario.hidden_cause * ASSAY_NOISE * heat


def operating_effect(settings: Floats, scenario: Scenario) -> Floats:
    """What each row of settings adds to phosphorus: zero at the usual ones, and `-effect` assay noises at the best.

    Fast driving and less heat leave more phosphorus in the slag, and oxygen has an optimum inside its range. The
    shape is invented: it only gives an optimiser something to find.
    """
    scaled = (settings - USUAL) / _HALF_RANGE
    shape: Floats = (scaled * _SLOPES).sum(axis=-1) + _OXYGEN_CURVATURE * scaled[..., 1] ** 2
    return scenario.effect * ASSAY_NOISE * shape / -_BEST


def heat_input(settings: Settings) -> float:
    """The heat that settings give each tonne of iron beyond the usual, in spreads of the hidden drift."""
    driving = settings.blast_volume / USUAL.blast_volume + 0.22 * (settings.oxygen_flow / USUAL.oxygen_flow - 1)
    return 0.12 * (settings.coal_rate / driving - USUAL.coal_rate) + 0.008 * (
        settings.blast_temperature - USUAL.blast_temperature
    )
