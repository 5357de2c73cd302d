"""Everything that happens to the furnace whatever its settings.

It is all drawn before the campaign starts, so two runs with one seed and different settings differ only by the
effect of those settings.
"""

from dataclasses import dataclass, fields

import numpy as np

from tuyere_plant.arrays import Floats, Ints
from tuyere_simulator.burden import USUAL_GRADES
from tuyere_simulator.timeline import Timeline
from tuyere_simulator.upsets import Upsets, stove_cycle


@dataclass(frozen=True)
class Conditions:
    load: Floats
    """The share of the blast set-point that is blown."""
    stove_flow: Floats
    stove_degrees: Floats
    humidity: Floats
    """g/Nm3."""
    top_pressure: Floats
    """kPa at full blast."""
    heat: Floats
    """The unmeasured drift of the hearth's heat, with unit spread."""
    contact: Floats
    """How much better than usual gas and ore meet in the shaft, as points of GUR."""
    channelling: Floats
    resistance: Floats
    """The burden's resistance to gas, as a multiple of the usual."""
    centre_flow: Floats
    """How far the gas favours the centre over the wall, with about unit spread."""
    top_degrees: Floats
    """What charging and wet burden do to the top temperature."""
    water_degrees: Floats

    def __getitem__(self, rows: slice | Ints) -> "Conditions":
        return Conditions(*(getattr(self, field.name)[rows] for field in fields(self)))


def draw_conditions(
    timeline: Timeline, random: np.random.Generator, upsets: Upsets, grades: dict[str, Floats]
) -> Conditions:
    """`grades` are those of the burden now melting."""
    season = -np.cos(2 * np.pi * np.arange(len(timeline)) / timeline.samples(24 * 365))
    day = -np.cos(2 * np.pi * np.arange(len(timeline)) / timeline.samples(24))
    weak_coke = (USUAL_GRADES["coke_csr"] - grades["coke_csr"]) / 1.7
    heat = timeline.drift(random, 30)
    charging_pattern = timeline.lag(timeline.steps(random, every_hours=100, kept=0.6), 5, 0)
    # Calm and restless weeks alternate, as they do on real furnaces.
    restlessness = np.exp(0.35 * timeline.drift(random, 100))
    gas_flow = restlessness * timeline.drift(random, 2.5)
    cold_stack = timeline.lag(1 - upsets.load, 4, 0)
    slow_contact = 1.15 * charging_pattern + 0.95 * timeline.drift(random, 60) - 0.3 * heat - 0.3 * weak_coke
    stove_flow, stove_degrees = stove_cycle(timeline, random)
    return Conditions(
        load=upsets.load,
        stove_flow=stove_flow,
        stove_degrees=stove_degrees,
        humidity=13 + 5 * season + 0.6 * day + 1.6 * timeline.drift(random, 60).clip(-3, 3),
        top_pressure=230 + 3 * np.round(timeline.steps(random, every_hours=150, kept=0.7) * 1.5),
        heat=heat,
        contact=slow_contact + 0.95 * gas_flow - 10 * cold_stack,
        channelling=upsets.channelling,
        resistance=np.exp(0.03 * timeline.drift(random, 40) + 0.015 * weak_coke + 0.01 * heat + 0.014 * gas_flow),
        centre_flow=-0.6 * charging_pattern + 0.6 * timeline.drift(random, 12) - 0.3 * gas_flow,
        top_degrees=12 * timeline.drift(random, 1.2) + 12 * timeline.drift(random, 48),
        water_degrees=38 + 2 * season + 0.3 * day + 0.5 * timeline.drift(random, 30),
    )
