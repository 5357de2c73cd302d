import json

import pytest
from click.testing import CliRunner

from tests.support.connectors import START, kepware
from tests.support.histories import assert_clean, save, table
from tuyere_daemon.commands.init import command
from tuyere_plant.drafting.vocabulary import signal_named
from tuyere_plant.errors import InputError
from tuyere_plant.furnace_file import load_furnace, parse_furnace
from tuyere_plant.history import check_units, load_history

ZONE = ("--timezone", "Europe/Berlin")


def init(*arguments):
    return CliRunner().invoke(command, [*map(str, arguments)], catch_exceptions=False).output


@pytest.mark.parametrize(
    ("name", "signal"),
    [
        ("COCD", "top_gas_co2"),
        ("TCT", "flame_temperature"),
        ("BF2.PLC.CO", "top_gas_co"),
        ("BF3_HotBlastTemp_PV", "blast_temperature"),
        ("Top gas CO₂ [vol%]", "top_gas_co2"),
        ("1号高炉热风压力(MPa)", "blast_pressure"),
        ("Pulverized coal injection", "coal_rate"),
        ("CB_TEMP", None),
        ("STEAM_PRESS", None),
        ("富氧压力", None),
    ],
)
def test_names_suggest_their_signal(name, signal):
    assert signal_named(name) == signal


def test_a_draft_marks_its_guesses_and_does_not_load_until_it_has_a_time_zone(tmp_path):
    paths = save(tmp_path, table(header=("时间", "风量", "CO", "CO2")))
    draft = init(*paths)
    assert draft.count("# guess: signal, unit") == 3
    with pytest.raises(InputError, match="timezone is empty"):
        parse_furnace(draft)
    assert_clean(load_history(parse_furnace(draft.replace('timezone = ""', 'timezone = "Europe/Berlin"')), paths))


def test_units_come_from_the_file_where_it_states_them_and_else_from_magnitudes(tmp_path):
    rows = "".join(f"2025-03-12 {hour}:00,0.47,3.1,2.2,300000,7,0\n" for hour in (18, 19))
    text = "Report\nTime,GUR,WP,TP,BV,Tap no,Spare\n,,,kg/cm2,,,\n" + rows
    tags = parse_furnace(init(*save(tmp_path, text), *ZONE)).tags
    assert {tag.name: tag.own_unit for tag in tags} == {"GUR": "100 %", "WP": "bar", "TP": "kg/cm2", "BV": "Nm3/h"}


def test_a_long_table_and_a_lab_file_are_drafted_together(tmp_path):
    rows = "".join(f"2025-03-12 {h}:00,{cell},Good\n" for h in (18, 19) for cell in ("CO,23", "CO2,21"))
    paths = save(tmp_path, "DateTime,TagName,Value,Quality\n" + rows, "Sampled,P,Mn\n2025-03-12 18:20,0.12,0.3\n")
    furnace = parse_furnace(init(*paths, *ZONE))
    assert [(tag.name, tag.role) for tag in furnace.tags[1:]] == [("CO2", "detection"), ("P", "lab"), ("Mn", "lab")]
    assert len(load_history(furnace, paths)) == 3


def test_a_dump_gives_its_format_and_odd_names_stay_text(tmp_path):
    sent = {"PLC.CO": 23, "PLC.CO2": 21, 'a "b"\n[c]': 5}
    paths = save(tmp_path, b"\n".join(kepware(START, *cell) for cell in sent.items()))
    furnace = parse_furnace(init(*paths, *ZONE))
    assert (furnace.source.format, list(furnace.columns)) == ("kepware", list(sent))
    native = json.dumps({"furnace": "bf7", "time": "2025-03-12T18:00:00Z", "values": {"GUR": 47}})
    assert parse_furnace(init(*save(tmp_path, native), *ZONE)).id == "bf7"


def test_doubtful_dates_are_left_for_the_user_to_settle(tmp_path):
    paths = save(tmp_path, "Time,GUR\n01/02/2025 10:00,47\n02/02/2025 10:00,47\n")
    draft = init(*paths, *ZONE)
    assert '# time_format = "%d/%m/%Y %H:%M"' in draft
    with pytest.raises(InputError, match="ambiguous"):
        load_history(parse_furnace(draft), paths)


def test_an_existing_file_is_never_overwritten(tmp_path):
    (out := tmp_path / "furnace.toml").write_text("mine")
    with pytest.raises(InputError, match="exists already"):
        init(*save(tmp_path, table()), "--out", out)
    assert out.read_text() == "mine"


def test_drafts_of_real_histories_agree_with_their_furnace_files(plant_data):
    for path in plant_data.glob("*/furnace.toml"):
        known, history = load_furnace(path), list(path.parent.glob("history.*"))
        drafted = parse_furnace(init(*history, "--timezone", known.zone.key))
        check_units(drafted, load_history(drafted, history))
        for signal in known.signal_columns:
            ours, theirs = drafted.tag_for(signal), known.tag_for(signal)
            assert (ours.name, ours.factor) == (theirs.name, pytest.approx(theirs.factor))
