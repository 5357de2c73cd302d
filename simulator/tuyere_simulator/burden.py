"""What is charged at the top: an ore blend that changes every week or two, and coke that drifts."""

import numpy as np

from tuyere_plant.arrays import Floats
from tuyere_simulator.timeline import Timeline

DESCENT_HOURS = 6.5
USUAL_GRADES = {
    "sinter_tfe": 56.0,
    "sinter_cao": 10.5,
    "sinter_sio2": 5.4,
    "coke_m40": 87.0,
    "coke_cri": 24.0,
    "coke_csr": 66.0,
    "burden_phosphorus": 0.072,
}


def charged_grades(timeline: Timeline, random: np.random.Generator) -> dict[str, Floats]:
    """True grades as charged, in per cent. Leaner blends carry more silica and more phosphorus."""
    richness, phosphate = (timeline.steps(random, every_hours=240, kept=0.7) for _ in range(2))
    coke = timeline.drift(random, 200)
    departures = {
        "sinter_tfe": 0.6 * richness + 0.25 * timeline.drift(random, 24),
        "sinter_cao": -0.3 * richness + 0.3 * timeline.drift(random, 24),
        "sinter_sio2": -0.18 * richness + 0.1 * timeline.drift(random, 24),
        "coke_m40": 0.8 * coke + 0.5 * timeline.drift(random, 72),
        "coke_cri": -1.1 * coke + 0.4 * timeline.drift(random, 72),
        "coke_csr": 1.6 * coke + 0.5 * timeline.drift(random, 72),
        "burden_phosphorus": -0.004 * richness + 0.007 * phosphate + 0.005 * timeline.drift(random, 10),
    }
    return {name: USUAL_GRADES[name] + departure for name, departure in departures.items()}


def descended(timeline: Timeline, charged: Floats, load: Floats) -> Floats:
    """The grade now melting. The burden sinks as fast as the blast burns coke, so it waits out a stop."""
    travelled = np.cumsum(load) / timeline.per_hour
    return np.interp(travelled - DESCENT_HOURS, travelled, charged)
