"""Long tables, quality codes, overlapping files, lab results, and the two ways of stamping."""

import numpy as np
import pytest

from tests.support.histories import LOCAL, TIMES, VALUES, assert_clean, read, table
from tuyere_plant.clock import HOUR, MINUTE
from tuyere_plant.errors import InputError

LONG = 'tag_column = "Tag"\nvalue_column = "Value"\n'
P = 'P = { signal = "phosphorus" }'
DELAYED_P = 'P = { signal = "phosphorus", delay = "PT30M" }'
NAN = pytest.approx(np.nan, nan_ok=True)


def long_table(good, bad):
    rows = [
        f"{moment},{tag},{value},{bad if (hour, tag) == (2, 'co') else good}\n"
        for hour, (moment, values) in enumerate(zip(LOCAL, VALUES, strict=True))
        for tag, value in zip(("BV", "co", "CO2", "other"), (*values, 1), strict=True)
    ]
    return "Time,Tag,Value,Quality\n" + "".join(rows)


@pytest.mark.parametrize(
    ("good", "bad"),
    [("Good", "Bad"), ("GOOD", "Uncertain"), (192, 0), (192, 64), (0, 0x80310000), ("TRUE", "FALSE"), ("", "Bad Input"),
     ("OK (0x0)", "Lost (0x80310000)"), ("Good", "Comm Fail"), ("正常", "故障")],
)  # fmt: skip
def test_bad_quality_overrides_a_plausible_number(tmp_path, good, bad):
    readings, notes = read(tmp_path, long_table(good, bad), history=LONG)
    assert np.argwhere(np.isnan(readings.values)).tolist() == [[2, 1]]
    assert readings.present.all()
    assert (notes.bad_quality, list(notes.ignored)) == ({"CO": 1}, ["other"])


def test_quality_codes_that_could_mean_either_need_naming(tmp_path):
    with pytest.raises(InputError, match="good_quality"):
        read(tmp_path, long_table(0, 1), history=LONG)
    readings, _ = read(tmp_path, long_table(0, 1), history=LONG + "good_quality = [0]")
    assert np.isnan(readings.values).sum() == 1


def test_a_wide_table_can_have_a_quality_column_for_a_tag(tmp_path):
    readings, _ = read(tmp_path, "Time,BV,CO,CO_Quality,CO2\n2025-03-12 18:00,4100,23,Bad,21\n")
    assert readings.values.tolist() == [[4100, NAN, 21]]


def test_rows_of_one_file_are_averaged_without_sentinels_or_implausible_values(tmp_path):
    rows = "".join(f"2025-03-12 18:00,{cells}\n" for cells in ("4000,23,-9999", "4100,-4,-9999", "32767,,"))
    readings, notes = read(tmp_path, "Time,BV,CO,CO2\n" + rows)
    assert readings.values.tolist() == [[4050, 23, -9999]]
    assert notes.repeated_stamps == 2


def test_many_repeated_stamps_are_pointed_out(tmp_path):
    _, notes = read(tmp_path, table() + table(number=lambda value: str(value + 1)))
    assert "check that it holds one furnace" in notes.warnings[0]


def test_overlapping_files_merge_in_any_order_and_the_last_wins(tmp_path):
    header, *rows = table().splitlines(keepends=True)
    stale = header + "".join(rows[5:]).replace("4105.25", "1")
    assert_clean(read(tmp_path, stale, header + "".join(rows[:8]))[0])


def test_a_result_arrives_at_its_report_time_and_before_process_values_of_that_instant(tmp_path):
    lab = "Reported,Sampled,P\n2025-03-12 20:00,2025-03-12 18:20,0.12\n,2025-03-12 18:40,0.13\n"
    readings, _ = read(tmp_path, lab, table(), tags=DELAYED_P)
    assert (readings.arrival[:5] - TIMES[0]).tolist() == [0, HOUR, 70 * MINUTE, 2 * HOUR, 2 * HOUR]
    assert readings.values[2:4, 3].tolist() == [0.13, 0.12]
    assert (readings.time[2:4] - TIMES[0]).tolist() == [40 * MINUTE, 20 * MINUTE]


def test_a_result_without_a_report_time_needs_a_delay(tmp_path):
    with pytest.raises(InputError, match=r'tag "P" has no report times.*delay = "PT30M"'):
        read(tmp_path, "Time,P\n2025-03-12 18:20,0.12\n", tags=P)


def test_results_with_dates_alone_are_pointed_out(tmp_path):
    _, notes = read(tmp_path, "Date,P\n2025-03-29,0.12\n2025-03-31,0.13\n", tags=DELAYED_P)
    assert "delay must count from 00:00" in notes.warnings[0]


def test_a_correction_reported_later_does_not_leak_into_the_first_result(tmp_path):
    lab = "sample_time,report_time,P\n2025-03-12 18:00,2025-03-12 19:00,0.2\n2025-03-12 18:00,2025-03-12 23:00,0.1\n"
    assert read(tmp_path, lab, tags=P)[0].values[:, 3].tolist() == [0.2, 0.1]
    later_file = "sample_time,report_time,P\n2025-03-12 18:00,2025-03-12 18:30,0.15\n"
    assert read(tmp_path, lab, later_file, tags=P)[0].values[:, 3].tolist() == [0.15]


def test_a_row_with_only_an_assay_is_no_process_reading(tmp_path):
    text = table(header=("Time", "BV", "CO", "CO2", "P")) + "2025-03-12 18:20,,,,0.12\n"
    readings, _ = read(tmp_path, text, tags=DELAYED_P)
    assert readings.time[readings.present[:, 0]].tolist() == TIMES


def test_means_stamped_at_their_start_move_on_by_each_tags_own_period(tmp_path):
    rows = [f"2025-03-12 17:{minute}0,CO,23\n" for minute in range(6)] + [
        f"2025-03-12 {h}:00,BV,4100\n" for h in (17, 18)
    ]
    lab = "Time,P\n2025-03-12 18:00,0.12\n"
    readings, _ = read(
        tmp_path, "Time,Tag,Value\n" + "".join(rows), lab, history=LONG + 'stamp = "start"', tags=DELAYED_P
    )
    minutes = [((readings.time[there] - TIMES[0]) // MINUTE).tolist() for there in readings.present.T]
    assert minutes == [[0, 60], [-50, -40, -30, -20, -10, 0], [], [0]]


def test_a_single_mean_stamped_at_its_start_needs_its_period(tmp_path):
    text = "Time,BV,CO,CO2\n2025-03-12 17:00,4100,23,21\n"
    with pytest.raises(InputError, match="set their period"):
        read(tmp_path, text, history='stamp = "start"')
    assert read(tmp_path, text, history='stamp = "start"\nperiod = "PT1H"')[0].time.tolist() == TIMES[:1]


def changes(folder, *rows):
    text = "Time,BV,CO,CO2\n" + "".join(f"2025-03-12 {row}\n" for row in rows)
    return read(folder, text, history='sampling = "on_change"\nperiod = "PT1H"\nlongest_hold = "PT2H"')[0]


def test_values_stored_on_change_are_weighted_by_time_and_held_no_longer_than_allowed(tmp_path):
    readings = changes(tmp_path, "17:00,4000,23,21", "17:45,4400,,", "21:30,4200,,")
    assert (readings.time - TIMES[0]).tolist() == [0, HOUR, 2 * HOUR, 4 * HOUR]
    assert readings.values[:, 0].tolist() == [4100, 4400, 4400, 4200]
    assert readings.present[:, 1].tolist() == [True, True, False, False]


@pytest.mark.parametrize("fault", ["-9999", "I/O Timeout", "99000"])
def test_a_fault_stored_on_change_ends_the_hold_and_stays_out_of_the_mean(tmp_path, fault):
    assert changes(tmp_path, "17:00,4000,23,21", f"17:10,{fault},,", "17:50,4200,,").values[0, 0] == 4100


def test_a_later_change_alters_no_earlier_mean(tmp_path):
    before = ("17:00,4000,23,21", "17:20,4300,23.5,")
    assert changes(tmp_path, *before).values[0].tolist() == changes(tmp_path, *before, "18:00,1,9,9").values[0].tolist()
