from dataclasses import replace

import numpy as np
import pytest

from tests.support.forecasts import FURNACE, TOML, history, leaves, until
from tests.support.furnaces import at
from tuyere_daemon.commands.options import parse_date
from tuyere_models.backtest import backtest
from tuyere_models.scoring import Series, score, score_table
from tuyere_models.training import retrain, train
from tuyere_plant.errors import InputError
from tuyere_plant.furnace_file import load_furnace, parse_furnace
from tuyere_plant.history import load_history

NEVER = "[training]\nevery = 'P0D'"


def test_a_backtest_publishes_what_a_live_sensor_with_retraining_would():
    readings = history(400)
    result = backtest(FURNACE, readings, at(200) + 1)
    sensor = train(FURNACE, until(readings, 200)[0])
    seen, rest = until(readings, 368)
    live = sensor.feed(until(seen, 200)[1]).predictions
    challenge = retrain(FURNACE, [seen], sensor.model)
    assert challenge.wins
    sensor.use(challenge.model)
    live += sensor.feed(rest).predictions
    assert [(each.time, each.reason) for each in result.retrainings] == [(at(368), challenge.reason)]
    assert leaves(result.predictions) == pytest.approx(leaves(live), abs=1e-6)


def test_it_beats_persistence_with_honest_intervals():
    result = backtest(parse_furnace(TOML + NEVER), history(1700), at(600))
    assert not result.retrainings
    for figures in score_table(result.series).values():
        assert figures.mae < 0.95 * figures.persistence_mae
        assert 0.88 <= figures.coverage <= 0.92
        assert figures.answered == 1


def test_a_start_after_the_history_is_refused():
    with pytest.raises(InputError, match=r"nothing is left to predict.*ends at 2024-05-09T07:00"):
        backtest(FURNACE, history(200), at(300))


def test_silence_is_scored_as_persistence_and_a_miss_costs_twenty_times_its_distance():
    actual, last = np.array([1.0, 3.0, np.nan]), np.array([2.0, 2.0, 2.0])
    said = Series("x", "%", 1, actual, last, last, last - 0.5, last + 1, np.zeros(3, bool))
    assert (score(said).hours, score(said).coverage, score(said).interval_score) == (2, 0.5, 1.5 + 20 * 0.5 / 2)
    silent = score(replace(said, value=np.full(3, np.nan)))
    assert (silent.answered, silent.interval_score) == (0, silent.persistence_interval_score)


@pytest.mark.parametrize(("name", "start"), [("china", "2023-08-01"), ("vizag", "2021-10-01")])
def test_on_real_furnaces_one_model_beats_persistence_for_two_months(plant_data, name, start):
    furnace = load_furnace(plant_data / name / "furnace.toml")
    furnace = replace(furnace, training=parse_furnace(TOML + NEVER).training)
    readings = load_history(furnace, list((plant_data / name).glob("history.*")))
    for figures in score_table(backtest(furnace, readings, parse_date(start, furnace.zone)).series).values():
        assert figures.mae < 0.95 * figures.persistence_mae
        assert figures.interval_score < 0.95 * figures.persistence_interval_score
        assert 0.88 <= figures.coverage <= 0.92
        assert figures.answered >= 0.97
