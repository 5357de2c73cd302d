import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.furnaces import FURNACE, at, hourly, readings_of
from tuyere_plant.errors import InputError
from tuyere_plant.native import MAX_VALUES, collect, decode_reading, encode_readings

FURNACES = {FURNACE.id: FURNACE}


def decode(values, time="2024-05-01T09:00:00+05:30"):
    return decode_reading(f'{{"furnace": "bf1", "time": "{time}", "values": {values}}}'.encode(), FURNACES)


@pytest.mark.parametrize("bad", ['"Bad Input"', "NaN", "-Infinity", "1e999", "9" * 5000, "true", "[1]", "{}"])
def test_one_bad_value_does_not_cost_the_others(bad):
    reading = decode(f'{{"CO": {bad}, "CO2": 21, "H2": null, "typo": 5}}')
    assert [math.isnan(reading.values[FURNACE.columns[tag]]) for tag in ("CO", "CO2", "H2")] == [True, False, True]
    assert (reading.bad_values, reading.unknown_tags) == (1, 1)


@pytest.mark.parametrize("time", ["2024-05-01T03:30:00Z", "2024-05-01t03:30:00.0000000z", "2024-05-01 05:30:00+02:00"])
def test_any_offset_names_the_same_instant(time):
    assert decode('{"CO": 23}', time).time == at(9)


@pytest.mark.parametrize(
    "time", ["2024-05-01T09:00:00", "yesterday", "0001-01-01T00:00:00+14:00", "1970-01-01T00:00:00Z"]
)
def test_a_time_that_could_be_misread_is_refused(time):
    with pytest.raises(InputError, match="time '"):
        decode('{"CO": 23}', time)


def test_too_many_values_are_refused():
    with pytest.raises(InputError, match="too many values"):
        decode(json.dumps({f"t{number}": 1 for number in range(MAX_VALUES + 1)}))


def test_encoding_and_decoding_keep_nulls_and_absences_apart():
    readings = readings_of([*hourly(1, 2), (at(2, 5), {"P": 0.1 + 0.2, "CO": None})])
    again = collect(FURNACE, [decode_reading(message, FURNACES) for message in encode_readings(FURNACE, readings)])
    for name, array in vars(readings).items():
        np.testing.assert_array_equal(getattr(again, name), array)


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers()
    | st.text()
    | st.sampled_from(["bf1", "2024-05-01T03:30:00Z"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["CO", "P", "\ud800"]), inner),
    max_leaves=5,
)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    st.binary() | st.fixed_dictionaries({"furnace": JSON, "time": JSON, "values": JSON}).map(json.dumps).map(str.encode)
)
def test_any_message_is_read_or_refused_in_one_short_line(payload):
    try:
        outcome = decode_reading(payload, FURNACES).furnace
    except InputError as error:
        outcome = str(error)
    assert outcome.isprintable()
    assert len(outcome.encode()) < 500
