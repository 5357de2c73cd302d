from dataclasses import replace

import numpy as np
import pytest

from tuyere_plant.clock import MINUTE
from tuyere_plant.readings import Readings
from tuyere_plant.signals import CATALOGUE, GAS_SUM_LIMITS
from tuyere_simulator.burden import descended
from tuyere_simulator.export import hourly_measurements, hourly_truth
from tuyere_simulator.furnace import SimulatedFurnace
from tuyere_simulator.history import simulate_history
from tuyere_simulator.scenario import ASSAY_NOISE, SCENARIOS, Scenario
from tuyere_simulator.settings import HIGHEST, LOWEST, USUAL
from tuyere_simulator.tags import NAMES, PROCESS
from tuyere_simulator.timeline import Timeline

CALM = Scenario(upsets=False, faults=False)


@pytest.fixture(scope="module")
def year():
    simulated = SimulatedFurnace(365, seed=1)
    return simulated, simulated.run(24 * 365)


def test_any_cut_into_runs_gives_the_same_readings():
    _, whole = simulate_history(20, seed=3)
    simulated = SimulatedFurnace(20, seed=3)
    parts = Readings.join([simulated.run(hours).readings for hours in (1, 2, 77, 24, 376)])
    for name, array in vars(whole).items():
        np.testing.assert_array_equal(getattr(parts, name), array)


def test_another_seed_is_another_furnace():
    first, second = (simulate_history(1, seed)[1] for seed in (0, 1))
    assert first.values[0, 0] != second.values[0, 0]


def test_running_past_the_campaign_is_refused():
    with pytest.raises(ValueError, match="has 24 left"):
        SimulatedFurnace(1).run(25)


def test_true_values_are_plausible_and_the_gas_adds_up(year):
    _, stretch = year
    for name, values in stretch.truth.items():
        assert CATALOGUE[name].low <= np.nanmin(values) <= np.nanmax(values) <= CATALOGUE[name].high, name
    both = stretch.truth["top_gas_co"] + stretch.truth["top_gas_co2"]
    assert GAS_SUM_LIMITS[0] < np.nanmin(both) < np.nanmax(both) < GAS_SUM_LIMITS[1]


def test_gur_is_about_as_hard_to_forecast_as_on_a_real_furnace(year):
    gur = hourly_measurements(*year)["gur"]
    assert 0.4 < np.nanmean(np.abs(np.diff(gur))) < 0.7


def test_a_stop_has_no_blast_gas_or_taps(year):
    simulated, stretch = year
    stopped = simulated.upsets.load == 0
    assert stopped.any()
    assert not stretch.truth["blast_volume"][stopped].any()
    assert np.isnan(stretch.truth["gur"][stopped]).all()
    sampled = stretch.readings.time[stretch.readings.present[:, NAMES.index("phosphorus")]]
    assert not stopped[np.searchsorted(stretch.time, sampled)].any()


def test_assays_arrive_within_an_hour_and_rows_are_in_arrival_order(year):
    readings = year[1].readings
    assays = readings[readings.present[:, NAMES.index("phosphorus")]]
    delays = (assays.arrival - assays.time) / MINUTE
    assert 15 <= delays.min() < delays.max() <= 60
    assert (np.diff(readings.arrival) >= 0).all()


def test_readings_differ_from_sound_ones_only_in_listed_faults(year):
    simulated, stretch = year
    shown = stretch.readings.values[stretch.readings.present[:, 0], : len(PROCESS)]
    wrong = ~np.isclose(shown, stretch.healthy, equal_nan=True)
    assert wrong.any()
    for fault in simulated.instruments.faults:
        wrong[fault.rows, [NAMES.index(tag) for tag in fault.tags]] = False
    assert not wrong.any()


@pytest.mark.parametrize("effect", [0, 1, 5])
def test_the_best_settings_lower_phosphorus_by_the_scenarios_effect(effect):
    simulated = SimulatedFurnace(1, scenario=Scenario(effect=effect))
    grid = np.stack(np.meshgrid(*np.linspace(LOWEST, HIGHEST, 9).T), axis=-1).reshape(-1, 4)
    gain = simulated.steady_state(USUAL)["phosphorus"][0] - simulated.steady_state(grid)["phosphorus"].min()
    assert gain == pytest.approx(effect * ASSAY_NOISE)


def test_held_settings_settle_at_the_steady_state_gain():
    moved = USUAL._replace(coal_rate=43.0, blast_volume=5400.0)
    furnaces = [SimulatedFurnace(3, scenario=replace(CALM, effect=5)) for _ in range(2)]
    usual, other = (furnace.run(72, settings).truth for furnace, settings in zip(furnaces, (USUAL, moved), strict=True))
    steady = furnaces[0].steady_state([USUAL, moved])
    for name in ("phosphorus", "gur"):
        assert other[name][-1] - usual[name][-1] == pytest.approx(np.diff(steady[name])[0], rel=0.02)
    assert abs(other["phosphorus"][0] - usual["phosphorus"][0]) < 0.1 * abs(np.diff(steady["phosphorus"])[0])


def test_controls_act_in_the_directions_that_ironmakers_know():
    at = SimulatedFurnace(1).steady_state
    usual = at(USUAL)
    coal, blast, oxygen = (
        at(USUAL._replace(**{name: getattr(HIGHEST, name)})) for name in ("coal_rate", "blast_volume", "oxygen_flow")
    )
    assert coal["flame_temperature"] < usual["flame_temperature"] < oxygen["flame_temperature"]
    assert coal["gur"] < usual["gur"]
    assert blast["pressure_drop"] > usual["pressure_drop"]
    assert blast["tuyere_velocity"] > usual["tuyere_velocity"]


def test_a_hidden_cause_ties_coal_to_phosphorus_with_no_effect():
    def correlation(name):
        simulated = SimulatedFurnace(365, scenario=replace(SCENARIOS[name], upsets=False, samples_per_hour=1))
        _, hours = hourly_truth(simulated, simulated.run(24 * 365))
        return np.corrcoef(hours["coal_rate"], hours["phosphorus"])[0, 1]

    assert correlation("hidden-cause") < -0.2
    assert abs(correlation("no-effect")) < 0.15


def test_the_operator_carries_on_from_adopted_settings():
    left, advised = (SimulatedFurnace(10, scenario=CALM) for _ in range(2))
    left.run(24)
    advised.run(24)
    advised.adopt(advised.settings._replace(oxygen_flow=advised.settings.oxygen_flow - 2000))
    change = advised.run(216).truth["oxygen_flow"] - left.run(216).truth["oxygen_flow"]
    assert np.median(change) == pytest.approx(-2000, abs=500)


def test_the_burden_takes_hours_to_descend_and_waits_out_a_stop():
    timeline, blend = Timeline(0, 40, 1), np.repeat([0.0, 1.0], (10, 30))
    load = np.ones(40)
    assert np.argmax(descended(timeline, blend, load) == 1) == 17
    load[12:22] = 0
    assert np.argmax(descended(timeline, blend, load) == 1) == 27
