import csv
from datetime import timedelta

import pytest
from click.testing import CliRunner

from tests.support.connectors import furnace_text
from tests.support.histories import LOCAL, VALUES, save, table
from tuyere_daemon.commands.inspect import command
from tuyere_plant.errors import InputError


def inspect(folder, furnace, *contents, options=()):
    (path := folder / "furnace.toml").write_text(furnace, encoding="utf-8")
    arguments = [path, *save(folder, *contents), "--hours", folder / "hours.csv", *options]
    output = CliRunner().invoke(command, [*map(str, arguments)], catch_exceptions=False).output
    return " ".join(output.split()), list(csv.reader((folder / "hours.csv").read_text(encoding="utf-8").splitlines()))


def test_hours_are_in_each_tags_own_unit_and_empty_where_no_value_is_good(tmp_path):
    furnace = furnace_text(tags='P = { signal = "phosphorus", delay = "PT5H" }')
    furnace = furnace.replace('"blast_volume"', '"blast_volume", unit = "Nm3/h", scale = 70')
    lab = "Time,P\n2025-03-12 18:10,0.1\n2025-03-12 19:00,0.2\n2025-03-12 18:30,7\n"
    _, rows = inspect(tmp_path, furnace, table().replace("4101.25", "-9999"), lab)
    assert rows[:3] == [
        ["time", "BV", "CO", "CO2", "P"],
        ["2025-03-12T18:00:00+01:00", "4100.25", "23.1", "21.3", ""],
        ["2025-03-12T19:00:00+01:00", "", "23.12", "21.28", "0.15"],
    ]
    assert len(rows) == 1 + len(VALUES)


def troubled_history():
    rows = ["Time,BV,CO,CO2,Spare,Top"]
    for hour in (hour for hour in range(200) if not 60 <= hour < 65):
        cells = [4100 + hour % 7, 23 + hour % 5 / 10, 21 + hour % 3 / 10]
        cells = [0, "", ""] if 150 <= hour < 160 else cells
        cells[0] = {20: "Bad Input", 21: 99999}.get(hour, cells[0])
        rows.append(",".join(map(str, [LOCAL[0] + timedelta(hours=hour), *cells, 1, 2.1])))
    return "\n".join(rows) + "\n"


def test_the_report_names_each_kind_of_trouble(tmp_path):
    output, _ = inspect(tmp_path, furnace_text(tags='Top = { signal = "top_pressure" }'), troubled_history())
    for finding in (
        "Span 12 Mar 2025 18:00 to 21 Mar 2025 01:00",
        "Sampling every 1 h",
        "Gaps 1, 5 h in all",
        "longest: 10 h from 18 Mar 2025 23:00",
        "Ignored columns 'Spare'",
        "1 unreadable cell ('Bad Input'); 1 sample implausible",
        "constant for 5.6 days",
        "would replace",
        'Training will stop: tag "Top"',
        'probably unit = "bar"',
    ):
        assert finding in output


def test_a_plants_own_text_stays_text(tmp_path):
    name, page = "=<script>[bold]x", tmp_path / "page.html"
    furnace = furnace_text().replace("BV =", f'"{name}" =')
    output, rows = inspect(tmp_path, furnace, table(header=("Time", name, "CO", "CO2")), options=("--report", page))
    assert name in output
    assert rows[0][1] == f"'{name}"
    assert "<script>" not in page.read_text(encoding="utf-8")
    assert page.read_text(encoding="utf-8").count("data:image/png") == 4


def test_a_lab_file_alone_can_be_inspected(tmp_path):
    furnace = furnace_text(tags='P = { signal = "phosphorus", delay = "PT1H" }')
    output, _ = inspect(tmp_path, furnace, "Time,P\n2025-03-12 18:10,0.1\n", options=("--report", tmp_path / "p.html"))
    assert "1 rows" in output


def test_an_input_is_never_overwritten(tmp_path):
    with pytest.raises(InputError, match="one of the inputs"):
        inspect(tmp_path, furnace_text(), table(), options=("--report", tmp_path / "history0.csv"))


def test_gas_that_is_stored_on_change_counts_for_as_long_as_it_is_steady(tmp_path):
    furnace = furnace_text('[history]\nsampling = "on_change"', tags='H2 = { signal = "top_gas_h2" }')
    changes = "Time,BV,CO,CO2,H2\n2025-03-12 17:00,4000,23,21,3\n2025-03-12 18:45,,24,,\n"
    assert [row[2] for row in inspect(tmp_path, furnace, changes)[1]] == ["CO", "23.0", "23.25"]
