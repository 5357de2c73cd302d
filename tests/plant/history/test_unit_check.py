import numpy as np
import pytest

from tuyere_plant.clock import HOUR
from tuyere_plant.errors import InputError
from tuyere_plant.furnace_file import parse_furnace
from tuyere_plant.history import check_units
from tuyere_plant.history.unit_check import unit_faults
from tuyere_plant.readings import Readings

WORKING = {"gur": 47, "blast_volume": 5000, "blast_pressure": 380, "top_pressure": 210, "phosphorus": 0.12}


def history(hours=720, keys="", **levels):
    levels = WORKING | levels
    tags = "\n".join(f'{name} = {{ signal = "{name}"{keys if name == "top_pressure" else ""} }}' for name in levels)
    furnace = parse_furnace(f'id = "a"\ntimezone = "UTC"\n[tags]\n{tags}')
    readings = Readings.blank(np.arange(hours) * HOUR, len(levels))
    readings.values[:], readings.present[:] = [levels[tag.name] for tag in furnace.tags], True
    return furnace, readings


@pytest.mark.parametrize("hours", [12, 720])
@pytest.mark.parametrize(
    ("signal", "level", "fix"),
    [
        ("blast_pressure", 3.8, 'unit = "bar"'),
        ("blast_pressure", 0.38, 'unit = "MPa"'),
        ("gur", 0.47, 'unit = "%", scale = 100'),
        ("blast_volume", 300_000, 'unit = "Nm3/h"'),
        ("blast_volume", 31, 'unit = "Nm3/h", scale = 10000'),
        ("blast_temperature", 2150, 'unit = "degF"'),
        ("coal_rate", 48_000, 'unit = "kg/h"'),
    ],
)
def test_a_unit_that_cannot_be_right_is_refused_with_the_likely_fix(hours, signal, level, fix):
    with pytest.raises(InputError, match=f'tag "{signal}" reads about.*probably {fix} '):
        check_units(*history(hours, **{signal: level}))


def test_a_long_stop_and_sentinels_do_not_look_like_a_wrong_unit():
    furnace, readings = history()
    readings.values[:400], readings.values[400:500] = 0.4, -9999
    assert unit_faults(furnace, readings) == []


def test_a_few_hours_of_a_stop_or_no_readings_at_all_pass():
    assert unit_faults(*history(5, gur=0.3, blast_volume=12, blast_pressure=0.4, top_pressure=0.2)) == []
    assert unit_faults(*history(0)) == []


def test_a_tags_own_limits_overrule_the_usual_range():
    assert unit_faults(*history(top_pressure=5))
    assert unit_faults(*history(keys=", plausible = [0, 20]", top_pressure=5)) == []
