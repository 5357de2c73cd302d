import json

import numpy as np
import pytest

from tests.support.connectors import WRITERS, kepware
from tests.support.histories import TIMES, VALUES, assert_clean, read
from tuyere_plant.errors import InputError

KEPWARE = '[source]\nformat = "kepware"'


def dump(write):
    cells = [
        (time // 1000, *cell)
        for time, row in zip(TIMES, VALUES, strict=True)
        for cell in zip(("BV", "CO", "CO2"), row, strict=True)
    ]
    return [write(*cell) for cell in cells]


@pytest.mark.parametrize("name", WRITERS)
def test_a_dump_in_any_order_holds_what_the_table_does(tmp_path, name):
    kind, write = WRITERS[name]
    assert_clean(read(tmp_path, b"\r\n".join(reversed(dump(write))), sections=f'[source]\nformat = "{kind}"')[0])


def test_a_dump_may_be_one_json_array(tmp_path):
    text = json.dumps([json.loads(message) for message in dump(kepware)], indent=2)
    assert_clean(read(tmp_path, text, sections=KEPWARE)[0])


def test_a_repeated_message_replaces_the_one_before_and_a_broken_line_is_reported(tmp_path):
    lines = [kepware(TIMES[0] // 1000, "BV", 1), b'{"values": [', *dump(kepware)]
    readings, notes = read(tmp_path, b"\n".join(lines), sections=KEPWARE)
    assert_clean(readings)
    assert "refused 1 of 38 messages, or parts of them; line 2: not JSON" in notes.warnings[0]


def test_a_result_in_a_dump_of_readings_arrives_where_it_stands(tmp_path):
    sent = [("18:00", {"CO": 23}), ("19:00", {"CO": 23}), ("17:30", {"P": 0.12}), ("20:00", {"CO": None})]
    lines = [json.dumps({"furnace": "bf2", "time": f"2025-03-12T{t}:00+01:00", "values": values}) for t, values in sent]
    readings, _ = read(tmp_path, "\n".join(lines), tags='P = { signal = "phosphorus" }')
    assert np.argwhere(readings.present)[:, 1].tolist() == [1, 1, 3, 1]


def test_a_dump_that_gives_nothing_says_why(tmp_path):
    with pytest.raises(InputError, match='set format = "kepware"'):
        read(tmp_path, b"\n".join(dump(kepware)))
    with pytest.raises(InputError, match=r"they name 'PLC\.CO'; check each tag's source_id"):
        read(tmp_path, kepware(TIMES[0] // 1000, "PLC.CO", 23), sections=KEPWARE)
