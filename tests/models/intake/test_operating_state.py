import pytest

from tests.support.furnaces import FURNACE, at, hourly, readings_of, usual
from tuyere_models.block import State
from tuyere_models.intake.pipeline import all_hours

NO_GAS = {"CO": None, "CO2": None, "H2": None}


def states_after(*changes):
    rows = [*hourly(1, 24), *((at(hour), usual(hour) | change) for hour, change in enumerate(changes, 25))]
    return [State(code) for code in all_hours(FURNACE, readings_of(rows)).state[24:]]


@pytest.mark.parametrize(
    ("change", "state"),
    [
        ({"BV": 285_000}, State.RUNNING),
        ({"BV": 200_000, "BP": 250}, State.REDUCED),
        ({"BV": 0, "BP": 2}, State.STOPPED),
        ({"BV": None, "BP": 120} | NO_GAS, State.STOPPED),
        ({"BV": 0}, State.RUNNING),
        (NO_GAS, State.RUNNING),
        ({"BV": None, "BP": None}, State.RUNNING),
        ({"BV": None, "BP": None} | NO_GAS, State.NO_DATA),
    ],
)
def test_a_stop_needs_a_witness_that_no_other_contradicts(change, state):
    assert states_after(change) == [state]


def test_a_restart_lasts_about_as_long_as_the_stop():
    states = states_after(*[{"BV": 0, "BP": 0}] * 4, *[{}] * 6)
    assert states == [State.STOPPED] * 4 + [State.RESTARTING] * 5 + [State.RUNNING]


def test_a_lasting_cut_becomes_the_usual_level():
    states = states_after(*[{"BV": 230_000, "BP": 320}] * 400)
    assert (states[0], states[-1]) == (State.REDUCED, State.RUNNING)
