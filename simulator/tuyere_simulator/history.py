"""A simulated history, in memory."""

from tuyere_plant.furnace import Furnace
from tuyere_plant.readings import Readings
from tuyere_simulator.furnace import SimulatedFurnace
from tuyere_simulator.scenario import SCENARIOS, Scenario


def simulate_history(
    days: int, seed: int = 0, scenario: Scenario = SCENARIOS["typical"], *, furnace_id: str = "sim", zone: str = "UTC"
) -> tuple[Furnace, Readings]:
    """`days` under the simulated operator, from the start of 2020."""
    simulated = SimulatedFurnace(days, seed, scenario, furnace_id=furnace_id, zone=zone)
    return simulated.furnace, simulated.run(24 * days).readings
