import numpy as np
import pytest

from tuyere_models.advice.what_if import what_if
from tuyere_plant.errors import InputError
from tuyere_simulator.settings import Settings


def ask(trained, **proposed):
    return what_if(trained.furnace, trained.advisor, trained.nights()[0], proposed)


def test_the_advised_settings_evaluate_as_the_advice_said(responsive):
    advice = responsive.advise()
    answer = ask(responsive, **{name: advice.settings[name].advised for name in Settings._fields})
    assert answer.supported
    assert not answer.broken
    assert answer.expected.gain.value == pytest.approx(advice.expected.gain.value, rel=1e-3)


def test_the_current_settings_change_nothing(responsive):
    answer = ask(responsive, coal_rate=ask(responsive).settings["coal_rate"].current)
    assert answer.expected == answer.current
    assert not answer.supported


def test_more_coal_cools_the_flame_and_too_much_names_the_limit(responsive):
    answer = ask(responsive, coal_rate=ask(responsive).settings["coal_rate"].current + 3)
    assert -35 < answer.expected.detections["flame_temperature"] - answer.current.detections["flame_temperature"] < -20
    assert "Coal rate: daily move" in answer.broken
    assert not answer.supported


def test_a_confounded_change_is_marked_unsupported(confounded):
    answer = ask(confounded, coal_rate=ask(confounded).settings["coal_rate"].current + 1)
    assert not answer.broken
    assert not answer.supported


@pytest.mark.parametrize(
    ("proposed", "message"),
    [
        ({"coal": 40}, "not a control; choose from blast_volume"),
        ({"blast_pressure": 400}, "follows from the other controls"),
        ({"coal_rate": 4000}, "plausible range is 0 to 120 t/h"),
        ({"coal_rate": np.nan}, "cannot be nan"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(responsive, proposed, message):
    with pytest.raises(InputError, match=message):
        ask(responsive, **proposed)


def test_it_needs_a_model(responsive):
    with pytest.raises(InputError, match="no trained model"):
        what_if(responsive.furnace, None, responsive.nights()[0], {"coal_rate": 40})
