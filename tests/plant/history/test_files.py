"""A file as people save it reads like a clean one, or is refused with the cause."""

import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.support.histories import LOCAL, TIMES, VALUES, assert_clean, read, save, table
from tuyere_plant.errors import InputError
from tuyere_plant.furnace_file import parse_furnace
from tuyere_plant.history import files, load_history

CLEAN = table()
HEADER, *ROWS = CLEAN.splitlines(keepends=True)


def comma(value):
    return str(value).replace(".", ",")


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


SHEET = [["Time", "BV", "CO", "CO2"], *([moment, *values] for moment, values in zip(LOCAL, VALUES, strict=True))]
FRAME = pd.DataFrame(SHEET[1:], columns=SHEET[0])
SAVED = {
    "windows line ends and a byte-order mark": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "utf-16 with semicolons and decimal commas": table(number=comma, separator=";").encode("utf-16"),
    "big-endian utf-16": b"\xfe\xff" + CLEAN.encode("utf-16-be"),
    "a western code page": ("Hochofen Süd, °C\n" + CLEAN).encode("cp1252"),
    "tabs": table(separator="\t"),
    "bars": table(separator="|"),
    "a sep line": "sep=;\n" + table(separator=";"),
    "quotes and spaces": table(lambda moment: f'"{moment}"', lambda value: f'"{value}"', ", "),
    "quoted decimal commas": table(number=lambda value: f'"{comma(value)}"'),
    "thousands commas": table(number=lambda value: f'"{value:,}"'),
    "thousands points": table(number=lambda value: f"{value:,}".translate(str.maketrans(",.", ".,")), separator=";"),
    "thousands spaces": table(number=lambda value: comma(f"{value:_}").replace("_", "\u202f"), separator=";"),
    "exponents": table(number=lambda value: f"{value:.6E}"),
    "per cent signs": table(number=lambda value: f"{value}{'%' * (value < 100)}"),
    "full-width digits": CLEAN.replace("4100", "\uff14\uff11\uff10\uff10"),
    "case, spaces and units in the header": table(header=(" time", "bv ", "Co [%]", "co2 (%)")),
    "a title, a date and a unit row": f"CO report\nExported,2025-03-14\n\n{HEADER},Nm3/min,%,%\n{''.join(ROWS)},,,\n",
    "empty rows and a repeated header": HEADER + "".join(ROWS[:5]) + "\n  \n" + HEADER + "".join(ROWS[5:]),
    "a separator after each row": HEADER + "".join(ROWS).replace("\n", ",\n"),
    "a remark over two lines": CLEAN.replace("CO2\n", "CO2,Remark\n").replace("21.3\n", '21.3,"one\ntwo"\n'),
    "newest first": HEADER + "".join(reversed(ROWS)),
    "gzip": gzip.compress(CLEAN.encode()),
    "excel with a title and a sheet of notes": workbook(Notes=[["Read me"]], Data=[["Report"], [], *SHEET]),
    "excel with a sheet a tag": workbook(**{f"s{c}": [[row[0], row[c]] for row in SHEET] for c in (1, 2, 3)}),
    "excel with dates and times apart": workbook(
        Data=[["Date", "Time", *SHEET[0][1:]], *([row[0].date(), row[0].time(), *row[1:]] for row in SHEET[1:])]
    ),
    "parquet in single precision": FRAME.astype({"CO": "float32"}).to_parquet(),
    "parquet with a zoned index": FRAME.set_index("Time").tz_localize("Europe/Berlin").tz_convert("UTC").to_parquet(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_saved_reads_like_the_clean_one(tmp_path, form):
    readings, notes = read(tmp_path, SAVED[form])
    assert_clean(readings)
    assert not notes.warnings
    assert not notes.unreadable


@pytest.mark.parametrize("form", [name for name, content in SAVED.items() if isinstance(content, str)])
def test_a_file_reads_the_same_in_small_blocks(tmp_path, form, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK", 70)
    assert_clean(read(tmp_path, SAVED[form])[0])


@pytest.mark.parametrize("encoding", ["gb18030", "utf-8", "utf-16"])
def test_chinese_headers_are_read_in_any_usual_encoding(tmp_path, encoding):
    signals = {"冷风流量": "blast_volume", "煤气利用率": "gur", "炉顶温度": "top_temperature"}
    tags = "\n".join(f'"{name}" = {{ signal = "{signal}" }}' for name, signal in signals.items())
    furnace = parse_furnace(f'id = "a"\ntimezone = "Europe/Berlin"\n[tags]\n{tags}')
    header, *rows = table(header=("时间", *signals)).splitlines(keepends=True)
    assert_clean(load_history(furnace, save(tmp_path, (header + "".join(rows) * 300).encode(encoding))))


@pytest.mark.parametrize("block", [70, 2**20])
def test_status_text_costs_only_its_own_cell_and_is_counted(tmp_path, block, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK", block)
    text = CLEAN.replace("4103.25", "I/O Timeout").replace("23.2,", "[-11059] No Good Data,").replace("21.1\n", "inf\n")
    readings, notes = read(tmp_path, text)
    assert np.argwhere(np.isnan(readings.values)).tolist() == [[3, 0], [5, 1], [10, 2]]
    assert readings.present.all()
    assert notes.unreadable == {"BV": {"I/O Timeout": 1}, "CO": {"[-11059] No Good Data": 1}, "CO2": {"inf": 1}}


def test_a_thousands_point_is_known_by_the_decimal_commas_beside_it(tmp_path):
    readings, _ = read(tmp_path, "Time;BV;CO;CO2\n2025-03-12 18:00;4.160;23,5;21\n")
    assert readings.values.tolist() == [[4160, 23.5, 21]]


def test_a_number_that_nothing_explains_needs_the_decimal_key(tmp_path):
    text = "Time;BV;CO;CO2\n2025-03-12 18:00;4.160;23;21\n"
    with pytest.raises(InputError, match=r'"4\.160" could be 4\.16 or 4160; set decimal'):
        read(tmp_path, text)
    assert read(tmp_path, text, history='decimal = ","')[0].values[0, 0] == 4160


def test_a_typed_number_beside_text_in_excel_keeps_its_value(tmp_path):
    rows = [SHEET[0], [LOCAL[0], 4.125, "23,5", 21], [LOCAL[1], "Bad", "23,6", 21]]
    assert read(tmp_path, workbook(Data=rows))[0].values[0].tolist() == [4.125, 23.5, 21]


def test_a_number_cut_short_by_a_failed_export_is_not_read(tmp_path):
    readings, _ = read(tmp_path, CLEAN[: CLEAN.rindex("11.25")])
    assert np.isnan(readings.values[-1]).all()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        (HEADER, "no rows of data"),
        (table(number=comma), "row 2 has 7 cells and the header has 4"),
        (table(header=("Time", "BV", "CO", "CO")), 'columns 3 and 4 are both named "CO"'),
        (table(header=("Time", "A", "B", "C")), "no column is named after a tag.*'A'"),
        (CLEAN.replace("4103.25", '"4103.25'), "row 5 opens a quotation mark"),
        ("Time,Tag,Value\n2025-03-12 18:00,CO,23\n2025-03-12 19:00,CO,23\n", "set tag_column and value_column"),
        (CLEAN + table(header=("Time", "BV", "CO2", "CO")), "a second header has 'co2' under 'CO'"),
        (gzip.compress(CLEAN.encode())[:-20], "cannot be read"),
        (workbook(Data=SHEET)[:500], "cannot be read"),
        (b"PAR1 and no more", "cannot be read"),
        ("x" * (files.MAX_LINE + 1), "longer than the limit"),
    ],
    ids=range(12),
)
def test_a_file_that_cannot_be_read_safely_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"history0.csv.*{cause}"):
        read(tmp_path, content)


def test_a_row_of_totals_is_left_out_with_a_warning(tmp_path):
    readings, notes = read(tmp_path, CLEAN + "Total,49000,270,250\n")
    assert_clean(readings)
    assert "row 14 ('Total')" in notes.warnings[0]


def test_a_unit_in_the_file_that_differs_from_the_furnace_files_is_pointed_out(tmp_path):
    _, notes = read(tmp_path, HEADER + ",Nm³/h,%,vol%\n" + "".join(ROWS))
    assert notes.warnings == ['history0.csv: gives "BV" in Nm³/h, but it is read as Nm3/min; check its unit']


def test_sheets_of_two_furnaces_are_pointed_out_and_one_can_be_chosen(tmp_path):
    book = workbook(BF1=SHEET, BF2=[SHEET[0], *([row[0], 3000, 22, 20] for row in SHEET[1:])])
    assert "list the right ones in sheets" in read(tmp_path, book)[1].warnings[0]
    assert_clean(read(tmp_path, book, history='sheets = ["bf1"]')[0])


def test_cobalt_among_assays_is_not_taken_for_carbon_monoxide(tmp_path):
    assays = "Time,P,Co\n2025-03-12 18:00,0.12,0.004\n"
    readings, _ = read(tmp_path, CLEAN, assays, tags='P = { signal = "phosphorus", delay = "PT0S" }')
    assert readings.time[readings.present[:, 1]].tolist() == TIMES
    assert readings.values[1, 1] == VALUES[0][1]
