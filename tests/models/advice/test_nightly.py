from collections import Counter
from dataclasses import replace
from datetime import datetime, time, timedelta
from itertools import permutations
from zoneinfo import ZoneInfo

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace as amend
from safetensors.numpy import load, save

from tuyere_models.advice.advisor import fit_advisor
from tuyere_models.advice.nightly import advise, nights
from tuyere_models.advice.recommendation import Recommendation
from tuyere_models.block import Block, State
from tuyere_models.intake.pipeline import all_hours
from tuyere_plant.clock import HOUR, MINUTE, instant, local
from tuyere_plant.errors import InputError
from tuyere_plant.furnace_file import load_furnace, parse_furnace
from tuyere_plant.history import load_history
from tuyere_plant.readings import Readings
from tuyere_plant.settings.advice import AdviceSettings
from tuyere_plant.signals import Role
from tuyere_simulator.settings import HIGHEST, LOWEST, Settings


def with_tag(furnace, name, **changes):
    return replace(furnace, tags=tuple(replace(tag, **changes) if tag.name == name else tag for tag in furnace.tags))


def set_points(advice, which):
    return np.array([getattr(advice.settings[name], which) for name in Settings._fields])


def assert_holds(advice, because):
    assert advice.verdict == "hold"
    assert because in advice.reason
    assert all(setting.advised == setting.current for setting in advice.settings.values())


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/New_York", "America/Santiago", "Asia/Kolkata"])
@pytest.mark.parametrize("at", [time(0), time(1), time(2), time(2, 30), time(23, 30)])
def test_each_date_has_one_night_across_clock_changes_however_hours_are_cut(responsive, zone, at):
    furnace = replace(responsive.furnace, zone=ZoneInfo(zone), advice=AdviceSettings(at=at))
    end = instant(datetime(2025, 1, 1, tzinfo=furnace.zone)) + HOUR * np.arange(365 * 24)
    hours = Block(*[end] * 8)
    due = nights(furnace, hours)
    dates = Counter(local(end[row] - at.minute * MINUTE, furnace.zone).date() for row in due)
    assert set(dates.values()) == {1}
    assert len(dates) >= 364
    assert due == [row for row in range(len(end)) if nights(furnace, hours[row : row + 1])]


def test_with_advice_switched_off_nothing_is_fitted_or_due_and_asking_says_why(responsive):
    furnace = replace(responsive.furnace, advice=AdviceSettings(enabled=False))
    assert not nights(furnace, responsive.hours)
    assert not fit_advisor(furnace, responsive.hours)
    assert_holds(responsive.advise(furnace), "switched off")


def test_a_true_effect_gives_a_move_that_truly_gains_what_it_promises(responsive):
    advice = responsive.advise()
    assert advice.verdict == "move"
    assert advice.reason.startswith("Move: ")
    truth = responsive.plant.steady_state([set_points(advice, "current"), set_points(advice, "advised")])
    gain = advice.expected.gain
    assert 0 < gain.lower < -np.diff(truth["phosphorus"])[0] < gain.upper
    assert advice.front[0].settings == {name: setting.advised for name, setting in advice.settings.items()}
    assert advice.binding


def test_pressure_and_velocity_follow_from_the_advised_controls(responsive):
    advice = responsive.advise()
    truth = responsive.plant.steady_state([set_points(advice, "current"), set_points(advice, "advised")])
    volume, temperature, pressure, velocity = (
        np.array([advice.settings[name].current, advice.settings[name].advised])
        for name in ("blast_volume", "blast_temperature", "blast_pressure", "tuyere_velocity")
    )
    assert np.diff(pressure) == pytest.approx(np.diff(truth["blast_pressure"]), rel=0.1)
    before, after = velocity * (pressure + 101.325) / (volume * (temperature + 273.15))
    assert after == pytest.approx(before, rel=1e-4)


def test_a_hidden_cause_gives_holds_that_still_carry_a_front(confounded):
    for hour in confounded.nights()[:4]:
        advice = confounded.advise(hour=hour)
        assert_holds(advice, "Hold: ")
        assert advice.front


def test_a_hidden_cause_gives_holds_even_with_no_tag_to_show_the_heat(confounded):
    furnace = with_tag(with_tag(confounded.furnace, "silicon", signal=None), "hot_metal_temperature", signal=None)
    advisor = fit_advisor(furnace, confounded.hours[:-240])
    for hour in confounded.nights()[:3]:
        assert_holds(advise(furnace, advisor, hour, "test", []), "cannot be told from none")


def test_every_front_is_non_dominated_and_within_the_limits(responsive):
    for hour in responsive.nights()[:5]:
        advice = responsive.advise(hour=hour)
        assert not any(a.mean <= b.mean and a.sd <= b.sd for a, b in permutations(advice.front, 2))
        current = set_points(advice, "current")
        points = np.array([[point.settings[name] for name in Settings._fields] for point in advice.front])
        assert ((points >= LOWEST) & (points <= HIGHEST)).all()
        assert (np.abs(points - current)[:, [0, 2, 3]] <= [0.02 * current[0], 2, 20]).all()
        truth = responsive.plant.steady_state([current, *points])
        for name, most in (("flame_temperature", 30), ("pressure_drop", 5)):
            assert np.abs(truth[name] - truth[name][0]).max() <= most


def test_the_furnace_files_limits_replace_the_defaults(responsive):
    now = responsive.advise().settings["blast_temperature"].current
    furnace = with_tag(responsive.furnace, "blast_temperature", limits=(now - 6, now + 6))
    furnace = with_tag(with_tag(furnace, "oxygen_flow", max_move=500), "blast_volume", max_move=0)
    advice = responsive.advise(with_tag(furnace, "coal_rate", max_move=np.inf))
    volume, oxygen, _, temperature = np.abs(set_points(advice, "advised") - set_points(advice, "current"))
    assert volume == 0
    assert 490 < oxygen <= 500
    assert 5 < temperature <= 6
    assert {"Blast temperature: plant limits", "Oxygen flow: daily move"} <= set(advice.binding)


def test_a_limit_on_a_detection_bounds_its_expected_value(responsive):
    free = responsive.advise().expected.detections["flame_temperature"]
    advice = responsive.advise(with_tag(responsive.furnace, "flame_temperature", limits=(1900, free - 5)))
    assert advice.expected.detections["flame_temperature"] <= free - 5


def test_limits_that_no_move_can_reach_give_a_hold_that_names_them(responsive):
    advice = responsive.advise(with_tag(responsive.furnace, "coal_rate", limits=(10, 20)))
    assert_holds(advice, "Coal rate: plant limits")
    assert not advice.front


def test_the_same_night_gives_the_same_message_from_a_saved_advisor(responsive):
    again = advise(responsive.furnace, load(save(responsive.advisor)), responsive.nights()[0], "test", [])
    assert msgspec.json.decode(msgspec.json.encode(again), type=Recommendation) == responsive.advise()


@pytest.mark.parametrize(
    ("trouble", "because", "has_front"),
    [
        ("stop", "stopped", False),
        ("reduced", "reduced blast", True),
        ("channelling", "upset", True),
        ("silent control", "no good value of Coal rate", True),
        ("old assay", "no phosphorus assay", True),
        ("nothing known", "stale", False),
    ],
)
def test_trouble_gives_a_hold_with_the_front_where_there_can_be_one(responsive, trouble, because, has_front):
    hour, coal = responsive.nights()[0], responsive.furnace.columns["coal_rate"]
    hour.state[:] = {"stop": State.STOPPED, "reduced": State.REDUCED}.get(trouble, State.RUNNING)
    hour.clean[0, 0, -1] -= 5 * (trouble == "channelling")
    hour.assay_age[:] += 24 * (trouble == "old assay")
    if trouble == "silent control":
        hour.raw[..., coal] = hour.clean[..., coal] = np.nan
    if trouble == "nothing known":
        hour.raw[:] = hour.clean[:] = hour.assay[:] = hour.assay_age[:] = np.nan
    advice = responsive.advise(hour=hour)
    assert_holds(advice, because)
    assert bool(advice.front) == has_front
    assert msgspec.json.decode(msgspec.json.encode(advice), type=Recommendation) == advice


def test_without_a_usable_model_it_holds_and_says_why(responsive):
    furnace, hour = responsive.furnace, responsive.nights()[0]
    assert_holds(advise(furnace, None, hour, "none", []), "no trained model")
    assert_holds(advise(furnace, fit_advisor(furnace, responsive.hours[:150]), hour, "short", []), "under 7 days")
    unassayed = replace(responsive.hours, assay=np.full_like(responsive.hours.assay, np.nan))
    assert_holds(advise(furnace, fit_advisor(furnace, unassayed), hour, "blind", []), "measured phosphorus")
    assert_holds(responsive.advise(with_tag(furnace, "top_pressure", role=Role.CONTROL)), "have changed")
    for name in Settings._fields:
        furnace = with_tag(furnace, name, role=Role.DETECTION)
    assert_holds(advise(furnace, fit_advisor(furnace, responsive.hours), hour, "idle", []), "no control")


def test_a_short_history_gives_a_front_but_never_a_move(responsive):
    advisor = fit_advisor(responsive.furnace, responsive.hours[: 24 * 20])
    advice = advise(responsive.furnace, advisor, responsive.hours[480:481], "test", [])
    assert_holds(advice, "too short")
    assert advice.front


def test_a_control_that_never_varied_or_was_never_measured_is_left_alone(responsive):
    hours, columns = responsive.hours[np.arange(1200)], responsive.furnace.columns
    hours.clean[..., columns["coal_rate"]], hours.clean[..., columns["oxygen_flow"]] = 47.3, np.nan
    advice = advise(responsive.furnace, fit_advisor(responsive.furnace, hours), hours[-1:], "test", [])
    assert {point.settings["coal_rate"] for point in advice.front} == {47.3}
    assert advice.settings["oxygen_flow"].advised is None


def test_a_furnace_without_phosphorus_is_searched_for_a_higher_gur(responsive):
    furnace = with_tag(responsive.furnace, "phosphorus", signal=None)
    advice = advise(furnace, fit_advisor(furnace, responsive.hours[:-240]), responsive.nights()[3], "test", [])
    assert advice.objective == "gur"
    assert advice.front[0].mean == max(point.mean for point in advice.front)
    best = [advice.front[0].settings[name] for name in Settings._fields]
    assert np.diff(responsive.plant.steady_state([set_points(advice, "current"), best])["gur"])[0] > 0


@pytest.mark.parametrize("control", ['signal = "coal_rate"', 'role = "control", max_move = 1'])
def test_one_control_and_gur_alone_are_enough_for_a_move(control):
    furnace = parse_furnace(f'id = "bare"\ntimezone = "UTC"\n[tags]\nC = {{ {control} }}\nG = {{ signal = "gur" }}')
    rng, readings = np.random.default_rng(0), Readings.blank(HOUR * np.arange(1, 1441), 2)
    coal = np.append(rng.normal(40, 1.5, 59), 40).repeat(24) + rng.normal(0, 0.05, 1440)
    readings.values[:] = np.column_stack([coal, 60 - 0.3 * coal + rng.normal(0, 0.2, 1440)])
    readings.present[:] = True
    hours = all_hours(furnace, readings)
    advice = advise(furnace, fit_advisor(furnace, hours), hours[-1:], "test", [])
    assert advice.verdict == "move"
    true_gain = 0.3 * (advice.settings["C"].current - advice.settings["C"].advised)
    assert 0 < advice.expected.gain.lower < true_gain < advice.expected.gain.upper


def test_gur_can_be_a_third_objective(responsive):
    front = responsive.advise(replace(responsive.furnace, advice=AdviceSettings(aim="both"))).front
    assert not any(a.mean <= b.mean and a.sd <= b.sd and a.gur >= b.gur for a, b in permutations(front, 2))
    assert max(point.gur for point in front) > max(point.gur for point in responsive.advise().front)


def test_last_nights_advice_is_not_reversed(responsive):
    advice = responsive.advise()
    heat = advice.settings["blast_temperature"]
    assert heat.advised < heat.current
    opposite = amend(advice, settings={"blast_temperature": amend(heat, advised=heat.current + 10)})
    assert responsive.advise(earlier=[opposite]).settings["blast_temperature"].advised >= heat.current


@pytest.mark.parametrize(("made", "paid", "verdict"), [(1, 0, "hold"), (1, 1, "move"), (0, 0, "move")])
def test_advice_stops_when_moves_that_were_made_did_not_pay(responsive, made, paid, verdict):
    tonight, earlier = responsive.advise(), []
    for ago in range(8, 0, -1):
        settings = {}
        for name, setting in tonight.settings.items():
            back = made * ago * (setting.advised - setting.current)
            settings[name] = amend(setting, current=setting.current - back, advised=setting.advised - back)
        level = tonight.level + paid * ago * tonight.best_gain.value + 0.002 * (-1) ** ago
        when = datetime.fromisoformat(tonight.time) - timedelta(days=ago)
        earlier.append(amend(tonight, time=when.isoformat(), level=level, settings=settings))
    advice = responsive.advise(earlier=earlier)
    assert advice.verdict == verdict
    assert ("did not pay" in advice.reason) == (verdict == "hold")


@pytest.mark.parametrize("line", ["coal_move_t_per_h = -1", "least_gur_gain = nan", 'valid_for = "PT0S"'])
def test_a_bad_bound_is_refused_by_name(responsive, line):
    with pytest.raises(InputError, match=line.split()[0]):
        parse_furnace(f"{responsive.plant.furnace_file}\n[advice]\n{line}")


def test_china_gets_fronts_in_its_own_units_and_no_move_from_its_operators_reactions(plant_data):
    furnace = load_furnace(plant_data / "china/furnace.toml")
    hours = all_hours(furnace, load_history(furnace, [plant_data / "china/history.xlsx"]))
    advisor, later = fit_advisor(furnace, hours[:-120]), hours[-120:]
    answers = [advise(furnace, advisor, later[row : row + 1], "test", []) for row in nights(furnace, later)]
    assert [(advice.verdict, bool(advice.front)) for advice in answers] == [("hold", True)] * 5
    assert 0.3 < answers[0].front[0].settings["热风压力"] < 0.5
