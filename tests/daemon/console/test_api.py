import csv
import io
import json
from datetime import datetime
from urllib.parse import urlencode

import numpy as np
import pytest

from tests.support.control_room import FORMULA, fetch, fetch_json, serving
from tuyere_daemon.store import archive, open_store
from tuyere_plant.clock import HOUR, instant
from tuyere_plant.readings import Readings


def table(url):
    status, text = fetch(url)
    assert (status, text[0]) == (200, "\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:])))


def test_a_worker_that_holds_no_partition_still_shows_every_furnace(room):
    with serving(room.context(partitions=())) as url:
        found = {each["id"]: each for each in fetch_json(f"{url}/api/furnaces")["furnaces"]}
    assert found.keys() == room.furnaces.keys()
    feeds = [found[name]["feed"] for name in ("running", "silent", "replay", "unheard")]
    assert feeds == ["live", "silent", "behind", "waiting"]
    assert found["replay"]["data_age_seconds"] > 1000 * 86400 > found["replay"]["silence_seconds"]


def test_predictions_are_the_published_messages_of_the_hours_asked_for(room, url):
    published = [json.loads(payload) for payload in archive.messages(room.store, "predictions", "running")]
    assert fetch_json(f"{url}/api/furnaces/running/predictions?hours=5") == published[-5:]
    query = urlencode({"hours": 3, "until": published[-10]["time"]})
    assert fetch_json(f"{url}/api/furnaces/running/predictions?{query}") == published[-12:-9]


def test_inputs_give_the_reason_beside_each_value_that_cleaning_supplied(url):
    inputs = {each["tag"]: each for each in fetch_json(f"{url}/api/furnaces/degraded/inputs?hours=4")["inputs"]}
    coal = inputs["coal_rate"]
    assert coal["raw"][1:] == [None] * 3
    assert coal["reason"] == [None, "missing", "missing", "missing"]
    assert coal["clean"][1] == coal["raw"][0]


def test_a_corrected_assay_replaces_the_first_and_a_null_withdraws_it(room, store_url):
    lab = room.like(open_store(store_url))
    lab.add("bf", days=1, trained=False)
    column, times = lab.furnaces["bf"].columns["phosphorus"], [lab.hour - 7, lab.hour - 5, lab.hour - 3]
    for values in ([0.11, 0.12, 0.13], [0.15, np.nan, 9.0]):
        results = Readings.blank(times, len(lab.furnaces["bf"].tags))
        results.values[:, column], results.present[:, column], results.arrival[:] = values, True, lab.hour
        lab.feed("bf", results)
    with serving(lab.context()) as url:
        found = fetch_json(f"{url}/api/furnaces/bf/assays?hours=1")
        assert fetch_json(f"{url}/api/furnaces/bf")["feed"] == "live"
        assert 'tuyere_gur_forecast_percent{furnace="bf",horizon="1h"}' in fetch(f"{url}/metrics")[1]
    ours = [each for each in found if instant(datetime.fromisoformat(each["time"])) in times]
    assert [(each["value"], each["plausible"]) for each in ours] == [(0.15, True), (9.0, False)]


def test_the_csv_has_the_same_figures_and_empty_cells_for_unavailable_ones(url):
    rows = table(f"{url}/api/furnaces/stopped/predictions.csv?hours=6")
    messages = fetch_json(f"{url}/api/furnaces/stopped/predictions?hours=6")
    assert [row["time"] for row in rows] == [message["time"] for message in messages]
    assert float(rows[0]["gur_2h_upper"]) == messages[0]["gur"]["2h"]["upper"]
    assert (rows[-1]["gur_1h_value"], rows[-1]["gur_1h_status"]) == ("", "unavailable")


def test_a_tag_named_like_a_formula_stays_text_in_the_csv(url):
    assert f"'{FORMULA} raw" in table(f"{url}/api/furnaces/odd-labels/inputs.csv")[0]


@pytest.mark.parametrize("name", ["predictions", "recommendations", "inputs", "assays"])
def test_every_table_exports_even_when_empty(url, name):
    assert table(f"{url}/api/furnaces/running/{name}.csv")
    assert table(f"{url}/api/furnaces/unheard/{name}.csv") == []


def test_what_if_evaluates_the_proposed_setting_from_the_last_hour(room, url):
    now = fetch_json(f"{url}/api/furnaces/running/what-if")["settings"]["coal_rate"]["current"]
    answer = fetch_json(f"{url}/api/furnaces/running/what-if?coal_rate={now - 1}")
    assert answer["settings"]["coal_rate"]["advised"] == pytest.approx(now - 1, abs=1e-3)
    assert answer["expected"]["gain"]["lower"] < answer["expected"]["gain"]["upper"]
    assert room.hour - HOUR <= instant(datetime.fromisoformat(answer["time"])) <= room.hour


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("nowhere", 404, "no furnace 'nowhere'"),
        ("running/predictions?hours=0", 400, "from 1 to 8784"),
        ("running/predictions?hours=99999999", 400, "from 1 to 8784"),
        ("running/predictions?until=yesterday", 400, "not a date"),
        ("running/predictions?until=0001-01-01", 400, "years"),
        ("running/predictions?hour=3", 400, "unknown parameter 'hour'"),
        ("running/what-if?coal_rate=lots", 400, "must be a number"),
        ("running/what-if?coal_rate=nan", 400, "plausible range"),
        ("running/what-if?coal_rate=40&coal_rate=41", 400, "twice"),
        ("running/what-if?top_gas_co=20", 400, "not a control"),
        ("untrained/what-if", 400, "no trained model"),
        ("unheard/what-if", 400, "no hour has closed"),
    ],
)
def test_a_bad_request_is_answered_with_its_cause(url, path, status, words):
    found, text = fetch(f"{url}/api/furnaces/{path}")
    assert found == status
    assert words in json.loads(text)["error"]
