"""`[advice]`: when set-points are recommended, and within what bounds."""

from datetime import time

from msgspec import Struct


class AdviceSettings(Struct, frozen=True, forbid_unknown_fields=True):
    at: time = time(2)
    """Local time. Advice comes with the first hour that ends at or after it."""
