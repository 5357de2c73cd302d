import json
from dataclasses import replace

import numpy as np
import pytest

from tests.support.forecasts import FURNACE, TOML, altered, history, trained, until
from tests.support.furnaces import at
from tuyere_models.bundle import pack, unpack
from tuyere_models.model import Model
from tuyere_models.training import retrain, train
from tuyere_plant.errors import InputError
from tuyere_plant.furnace_file import parse_furnace

EXCLUDING = TOML + "[training]\nexclude = [{ from = 2024-05-04, until = '2024-05-06T12:00', reason = 'trial' }]"


def test_training_gives_the_same_model_and_state_every_time():
    first, second = (train(FURNACE, history(200)) for _ in range(2))
    assert first.model.to_bytes() == second.model.to_bytes()
    assert first.snapshot() == second.snapshot()


def test_the_card_records_span_inputs_settings_and_scores_out_of_sample():
    model = Model.from_bytes(trained().model.to_bytes())
    card = json.loads(json.dumps(model.card, allow_nan=False))
    assert (model.last_hour, card["span"]["until"]) == (at(720), "2024-05-31T00:00:00+05:30")
    assert model.id.startswith("2024-05-31-")
    assert [tag["name"] for tag in card["inputs"]] == [tag.name for tag in FURNACE.tags]
    assert card["settings"]["training"]["every"] == "P7D"
    assert card["scores"]["gur_1h"]["mae"] < card["scores"]["gur_1h"]["persistence_mae"]


@pytest.mark.parametrize("hours", [0, 1, 60])
def test_too_little_history_is_refused_with_what_is_needed(hours):
    with pytest.raises(InputError, match="needs at least 96 running hours"):
        train(FURNACE, history(100)[: 4 * hours])


def test_a_lab_tag_without_assays_leaves_the_rest_trainable():
    readings = altered(history(260), ["P", "ORE", "SHELL"], -1, 240, np.nan)
    before, after = until(readings, 240)
    last = train(FURNACE, before, advisor=False).feed(after).predictions[-1]
    assert last.gur.one.status == "good"
    assert last.phosphorus.reason.startswith("no trained model")


def test_what_happened_in_an_excluded_period_does_not_reach_the_model():
    furnace, readings = parse_furnace(EXCLUDING), history(300)
    trial = altered(readings, ["CO2", "COAL"], 73, 131, 17)
    models = [train(furnace, each, advisor=False).model for each in (readings, trial)]
    assert models[0].id == models[1].id
    assert models[0].card["span"]["hours"] < 240


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ("exclude = [{ from = 2024-05-04, until = 2024-05-04 }]", "later than"),
        ("exclude = [{ from = 'May', until = 2024-05-04 }]", "not a date"),
        ("exclude = [{ from = 2024-05-04, to = 2024-05-06 }]", "to"),
        ("every = 'PT1H'", "at least a day"),
    ],
)
def test_wrong_training_settings_are_explained(section, message):
    with pytest.raises(InputError, match=message):
        parse_furnace(f"{TOML}[training]\n{section}")


def test_a_challenger_wins_once_the_furnace_has_changed():
    readings = history()
    coal = readings.values[:, 1]
    coal[readings.time > at(720)] = 80 - coal[readings.time > at(720)]
    challenge = retrain(FURNACE, [readings], trained().model)
    assert challenge.wins
    assert challenge.model.last_hour == at(1199)
    assert "less error" in challenge.reason


def test_a_challenger_loses_to_a_champion_that_knows_more():
    champion = replace(trained().model, last_hour=at(120))
    challenge = retrain(FURNACE, [history(240, seed=5)], champion)
    assert not challenge.wins
    assert "more error" in challenge.reason


def test_a_challenger_is_not_promoted_on_too_few_unseen_hours():
    challenge = retrain(FURNACE, [history(150)], replace(trained().model, last_hour=at(130)))
    assert not challenge.wins
    assert "too few" in challenge.reason


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (('"blast_volume" }', '"blast_volume", unit = "Nm3/h" }'), 'unit of "BV" was Nm3/min and is now Nm3/h'),
        (("SHELL", "SKIN"), 'tag "SHELL" was removed; tag "SKIN" was added'),
        (('role = "detection"', 'role = "control"'), 'role of "SHELL"'),
    ],
)
def test_a_furnace_file_that_no_longer_fits_the_model_is_explained(edit, message):
    with pytest.raises(InputError, match=f"{message}.*tuyere train"):
        trained().model.check_fits(parse_furnace(TOML.replace(*edit)))


def test_a_model_of_another_format_or_a_damaged_one_is_refused():
    header, parts = unpack(trained().model.to_bytes())
    with pytest.raises(InputError, match="format"):
        Model.from_bytes(pack(header | {"format": 0}, parts))
    with pytest.raises(InputError, match="damaged"):
        Model.from_bytes(b"\x80\x04 a pickle")
