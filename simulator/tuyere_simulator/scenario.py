"""What kind of furnace to simulate."""

from dataclasses import dataclass

ASSAY_NOISE = 0.004
"""The standard deviation of one phosphorus assay about the iron's true content, in mass per cent."""


@dataclass(frozen=True)
class Scenario:
    effect: float = 0.5
    """How far the best settings within the plant's limits lower phosphorus from the usual ones, in assay noises."""
    hidden_cause: float = 0.5
    """How far one standard deviation of the unmeasured heat drift moves phosphorus, in assay noises.

    The operator answers the same drift with coal, so settings and phosphorus correlate even when `effect` is zero.
    """
    upsets: bool = True
    """Stops, reduced blast and channelling."""
    faults: bool = True
    """Instrument faults and mistyped assays."""
    samples_per_hour: int = 6
    """A divisor of 60."""


SCENARIOS = {
    "typical": Scenario(),
    "responsive": Scenario(effect=5),
    "no-effect": Scenario(effect=0, hidden_cause=0),
    "hidden-cause": Scenario(effect=0, hidden_cause=3),
}
