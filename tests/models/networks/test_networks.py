import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import load, save

from tuyere_models.networks.design import Design, Inputs
from tuyere_models.networks.regression import fit_dnn, fit_ser, predict
from tuyere_models.networks.sercam import fit_sercam, sample

SMALL = Design(dnn=(16,), encoder=(8,), dense=(16,), mixture=(16,), learning_rate=0.01, max_steps=200)


def process(rows, seed=0):
    """The first detection follows an operation, and is noisier when another is high."""
    rng = np.random.default_rng(seed)
    operations, materials = rng.normal(size=(rows, 3)), rng.normal(size=(rows, 2))
    noise = rng.normal(size=(rows, 2))
    first = operations[:, 0] + np.where(operations[:, 1] > 0, 1.0, 0.2) * noise[:, 0]
    detections = np.column_stack([200 + 10 * first, noise[:, 1]])
    return Inputs(operations, materials, detections), 0.14 + 0.01 * (first + 0.5 * materials[:, 0])


@pytest.fixture(scope="module")
def sercam():
    return fit_sercam(*process(1500), SMALL)


@pytest.mark.parametrize("fit", [fit_dnn, fit_ser])
def test_regressors_predict_unseen_rows(fit):
    inputs, target = process(300, seed=1)
    assert np.std(predict(fit(*process(1000), SMALL), inputs) - target) < 0.15 * target.std()


def test_sercam_learns_the_mean_and_spread_that_operations_leave(sercam):
    draws = sample(sercam, np.array([[1.0, -1, 0], [1.0, 1, 0]]), np.zeros((2, 2)))
    assert draws.target.shape == (2, 50)
    assert draws.target.mean(axis=1) == pytest.approx(0.15, abs=0.002)
    assert draws.detections[..., 0].mean(axis=1) == pytest.approx(210, abs=2)
    quiet, noisy = draws.target.std(axis=1)
    assert noisy > 1.3 * quiet


def test_a_row_gives_the_same_draws_alone_as_in_a_block_and_after_saving(sercam):
    inputs, _ = process(70, seed=2)
    block = sample(sercam, inputs.operations, inputs.materials).target
    alone = sample(load(save(sercam)), inputs.operations[40:41], inputs.materials[40:41]).target
    np.testing.assert_allclose(alone[0], block[40], rtol=0, atol=1e-12)


def test_the_same_data_give_the_same_weights(sercam):
    assert save(fit_sercam(*process(1500), SMALL)) == save(sercam)


@pytest.mark.parametrize("empty", [["operations"], ["materials"], ["detections"], list(Inputs.__annotations__)])
def test_groups_may_have_no_columns(empty):
    inputs, target = process(60)
    inputs = Inputs(**{name: group[:, :0] if name in empty else group for name, group in vars(inputs).items()})
    weights = load(save(fit_sercam(inputs, target, Design(max_steps=20))))
    draws = sample(weights, inputs.operations, inputs.materials).target
    assert draws.shape == (60, 50)
    assert np.isfinite(draws).all()
    assert sample(weights, inputs.operations[:0], inputs.materials[:0]).target.shape == (0, 50)


def test_gaps_in_inputs_and_in_one_of_several_targets_are_tolerated():
    inputs, target = process(600)
    targets = np.column_stack([target, -target])
    targets[::2, 1] = inputs.materials[::7, 1] = np.nan
    predicted = predict(fit_dnn(inputs, targets, SMALL), inputs)
    assert np.std(predicted[:, 1] + target) < 0.2 * target.std()


def test_inference_does_not_import_torch():
    code = "import sys, tuyere_models.networks.sercam; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
