import re
from pathlib import Path

import msgspec
import pytest

from tests.support.connectors import furnace_text
from tuyere_plant import furnace_file
from tuyere_plant.errors import InputError
from tuyere_plant.furnace_file import load_furnace, parse_furnace
from tuyere_plant.signals import CATALOGUE
from tuyere_plant.units import conversion

MANUAL = (Path(__file__).parents[2] / "docs" / "furnace-file.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (furnace_text('time_zone = "UTC"'), 'unknown key "time_zone" in the file; did you mean "timezone"'),
        (furnace_text().replace("Europe/Berlin", "berlin"), 'such as "Europe/Berlin"'),
        (furnace_text().replace("Europe/Berlin", ""), "timezone is empty"),
        (furnace_text().replace('id = "bf2"', ""), "lacks the key `id`"),
        (furnace_text(name="bf 2"), "letters, digits"),
        (furnace_text('[source]\nformat = "Kepware"'), r'format in \[source\].*did you mean "kepware"'),
        (furnace_text('[source]\ntopics = "plant"'), "topics in .*square brackets"),
        (furnace_text('[source]\ntopics = ["plant.*"]'), "not a Kafka topic name"),
        (furnace_text('[history]\ntag_column = "Tag"'), "both tag_column and value_column"),
        (furnace_text('[history]\ntime_format = "dd/mm/yyyy"'), "time_format takes strptime codes"),
        (furnace_text('[history]\nperiod = "PT7M"'), "period must divide an hour"),
        (furnace_text('[history]\nencoding = "ansi-ish"'), "encoding"),
        (furnace_text('[history]\ntimezone = "CEST+1"'), r"timezone in \[history\]"),
        (furnace_text(tags='P = { signal = "phosphorous" }'), 'did you mean "phosphorus"'),
        (furnace_text(tags='P = { signal = "phosphorus", delay = "30 min" }'), 'delay in tag "P".*"PT30M"'),
        (furnace_text(tags='T = { signal = "top_pressure", unit = "degC" }'), 'tag "T": unit: cannot convert'),
        (furnace_text(tags='T = { signal = "coal_rate", unit = "ton/h" }'), "metric or short tons"),
        (furnace_text(tags='T = { signal = "top_pressure", unit = "9**9**9" }'), "is not a unit"),
        (furnace_text(tags='T = { unit = "kPa" }'), "give it a signal, or a role"),
        (furnace_text(tags='T = "top_pressure"'), 'tag "T" must be a table'),
        (furnace_text(tags='T = { signal = "top_gas_co" }'), "both have signal"),
        (furnace_text(tags='T = { role = "control", source_id = "CO" }'), "the same source_id"),
        (furnace_text(tags='PLC.T = { role = "control" }'), 'as in "PLC.T"'),
        (furnace_text(tags='顶压 = { role = "control" }'), "put quotation marks round the name"),
        (furnace_text(tags="T = { role = \u201ccontrol\u201d }"), "retype the left double quotation mark"),
        (furnace_text().replace("top_gas_co2", "top_gas_h2"), "cannot give GUR"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_wrong_furnace_file_names_the_key_and_the_fix(text, message):
    with pytest.raises(InputError, match=message):
        parse_furnace(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_furnace_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    text = furnace_text(tags='"顶压" = { signal = "top_pressure" }')
    (path := tmp_path / "furnace.toml").write_text(text, encoding, newline="\r\n")
    assert load_furnace(path) == parse_furnace(text)


@pytest.mark.parametrize(
    ("value", "unit", "target", "expected"),
    [
        (3.1, "bar", "kPa", 310),
        (1, "kg/cm²", "kPa", 98.0665),
        (0.4, "Mpa", "kPa", 400),
        (6000, "Nm³/h", "Nm3/min", 100),
        (6000, "NM3/hr", "Nm3/min", 100),
        (6, "kNm3/h", "Nm3/min", 100),
        (1200, "℃", "degC", 1200),
        (1200, "C", "degC", 1200),
        (212, "°F", "degC", 100),
        (0.47, "fraction", "%", 47),
        (1200, "ppm", "%", 0.12),
        (0.12, "wt%", "%", 0.12),
        (48_000, "kg/h", "t/h", 48),
    ],
)
def test_units_are_converted_as_plants_write_them(value, unit, target, expected):
    factor, offset = conversion(unit, target)
    assert value * factor + offset == pytest.approx(expected)


def test_scale_and_limits_are_in_the_tags_own_unit():
    tags = 'T = { signal = "top_pressure", unit = "bar", scale = 0.1, plausible = [0, 30], max_move = 1 }'
    tag = parse_furnace(furnace_text(tags=tags)).tags[3]
    assert (tag.to_standard(21.0), *tag.plausible, tag.max_move) == pytest.approx((210, 0, 300, 10))


def test_the_manual_has_every_key_and_signal_and_its_examples_load():
    furnace = parse_furnace(furnace_text())
    sections = (furnace_file._TagEntry, furnace.history, furnace.source, furnace.advice, furnace.training)
    keys = [field.encode_name for section in sections for field in msgspec.structs.fields(section)]
    assert [name for name in (*keys, "grace", *CATALOGUE) if f"`{name}`" not in MANUAL] == []
    assert parse_furnace("\n".join(re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL))).training.exclude
