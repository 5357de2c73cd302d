"""History files, as plants export them."""

from tuyere_plant.history.reader import load_history, read_history
from tuyere_plant.history.unit_check import check_units

__all__ = ["check_units", "load_history", "read_history"]
