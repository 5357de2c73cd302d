from dataclasses import dataclass

import pytest

from tuyere_models.advice.advisor import fit_advisor
from tuyere_models.advice.nightly import advise, nights
from tuyere_models.block import Block
from tuyere_models.intake.pipeline import all_hours
from tuyere_plant.furnace import Furnace
from tuyere_simulator.furnace import SimulatedFurnace
from tuyere_simulator.scenario import Scenario


@dataclass
class Trained:
    """A simulated furnace with an advisor fitted on all but its last ten days."""

    plant: SimulatedFurnace
    furnace: Furnace
    hours: Block
    advisor: dict

    @classmethod
    def on(cls, scenario, days=130):
        plant = SimulatedFurnace(days, 0, scenario)
        hours = all_hours(plant.furnace, plant.run(24 * days).readings)
        return cls(plant, plant.furnace, hours, fit_advisor(plant.furnace, hours[:-240]))

    def nights(self):
        later = self.hours[-240:]
        return [later[[row]] for row in nights(self.furnace, later)]

    def advise(self, furnace=None, hour=None, earlier=()):
        return advise(furnace or self.furnace, self.advisor, hour or self.nights()[0], "test", earlier)


@pytest.fixture(scope="session")
def responsive():
    """The controls move phosphorus strongly, so that a short history shows it."""
    return Trained.on(Scenario(effect=15, upsets=False, samples_per_hour=1))


@pytest.fixture(scope="session")
def confounded():
    return Trained.on(Scenario(effect=0, hidden_cause=3, upsets=False, samples_per_hour=1))
