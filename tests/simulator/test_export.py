import csv

import numpy as np
import pytest

from tuyere_plant.errors import InputError
from tuyere_plant.furnace_file import load_furnace
from tuyere_plant.history import load_history
from tuyere_simulator.export import write_simulation
from tuyere_simulator.history import simulate_history


def cells(readings):
    rows, columns = np.nonzero(readings.present & np.isfinite(readings.values))
    return sorted(
        zip(readings.arrival[rows], readings.time[rows], columns, readings.values[rows, columns], strict=True)
    )


def test_the_files_hold_the_readings_of_the_same_seed_in_memory(tmp_path):
    write_simulation(tmp_path, days=6, seed=2)
    furnace, readings = simulate_history(6, seed=2)
    assert load_furnace(tmp_path / "furnace.toml") == furnace
    assert cells(load_history(furnace, sorted(tmp_path.glob("*.csv")))) == cells(readings)


def test_the_truth_has_every_hour_and_names_each_fault(tmp_path):
    write_simulation(tmp_path, days=10, seed=2)
    truth, faults = (
        list(csv.DictReader((tmp_path / "truth" / name).read_text().splitlines()))
        for name in ("truth.csv", "faults.csv")
    )
    assert len(truth) == 240
    assert list(truth[0]) == ["time", "gur", "phosphorus"]
    assert "spike" in {fault["kind"] for fault in faults}


def test_an_earlier_simulation_is_replaced(tmp_path):
    write_simulation(tmp_path, days=2, seed=0)
    write_simulation(tmp_path, days=1, seed=0)
    assert len((tmp_path / "process.csv").read_text().splitlines()) == 1 + 144


@pytest.mark.parametrize("name", ["furnace.toml", "process.csv"])
def test_a_users_own_file_is_not_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="not from a simulation"):
        write_simulation(tmp_path, days=1, seed=0)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_an_unwritable_folder_is_bad_input(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot write"):
        write_simulation(tmp_path / "file" / "out", days=1, seed=0)
