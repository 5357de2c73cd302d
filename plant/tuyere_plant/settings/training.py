"""`[training]`: when models are refitted, and on what."""

from datetime import timedelta

from msgspec import Struct


class TrainingSettings(Struct, frozen=True, forbid_unknown_fields=True):
    every: timedelta = timedelta(days=7)
    """Furnace time between retrainings; zero switches them off."""
