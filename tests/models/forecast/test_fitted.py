import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesRegressor

from tests.support.forecasts import FURNACE, TRAINED_HOURS, carry_on, history, trained, until
from tuyere_models.forecast.forest import fit_forest, predict_forest
from tuyere_models.forecast.linear import fit_linear


def test_exported_trees_predict_as_scikit_learn_does_and_their_effects_add_up(monkeypatch):
    grown, fit = [], ExtraTreesRegressor.fit
    monkeypatch.setattr(ExtraTreesRegressor, "fit", lambda self, *data: grown.append(self) or fit(self, *data))
    rng = np.random.default_rng(0)
    features, unseen = rng.normal(size=(2, 400, 8))
    wanted = np.column_stack([np.sign(features[:, 2]), features[:, 5] ** 2])
    weights, effects = fit_forest(features, wanted, np.ones(400)), np.zeros((400, 1, 8))
    outputs = predict_forest(weights, unseen, np.arange(8), effects)
    assert outputs == pytest.approx(grown[0].predict(unseen), abs=1e-5)
    assert effects.sum(axis=2)[:, 0] == pytest.approx(outputs[:, 0] - wanted[:, 0].mean(), abs=1e-5)
    assert np.abs(effects).mean(axis=(0, 1)).argmax() == 2


def test_the_linear_member_is_not_led_by_wild_outcomes():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(2000, 3))
    wanted = features @ [1, 0, -2] + rng.normal(0, 0.3, 2000) + 1000 * (rng.random(2000) < 0.05)
    slopes = fit_linear(features, wanted[:, None], np.ones(2000), np.ones(3), reach=0.6, fixed=1)
    assert slopes[0] == pytest.approx([1, 0, -2], abs=0.05)


def test_sercam_has_a_part_in_phosphorus_and_none_in_gur():
    sensor = trained()
    key = sensor.targets[1].key
    weights = sensor.model.targets[key] | {"target.mean": sensor.model.targets[key]["target.mean"] + 2}
    sensor.use(type(sensor.model)(**vars(sensor.model) | {"targets": sensor.model.targets | {key: weights}}))
    shifted, usual = sensor.feed(until(history(), TRAINED_HOURS)[1]).predictions[0], carry_on()[TRAINED_HOURS + 1]
    assert shifted.phosphorus.value > usual.phosphorus.value
    assert shifted.gur == usual.gur


def test_the_burden_is_found_to_drive_phosphorus_after_its_descent():
    influence = trained().model.card["influence"]["phosphorus"]
    assert influence["ORE"] > 1.5 * max(influence[tag.name] for tag in FURNACE.process_tags)
