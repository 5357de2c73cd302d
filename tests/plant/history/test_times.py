from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.support.histories import assert_clean, read, table
from tuyere_plant.clock import MINUTE, instant, rfc3339
from tuyere_plant.errors import InputError

BERLIN = ZoneInfo("Europe/Berlin")


def spelled(pattern):
    return lambda moment: moment.strftime(pattern)


def epoch(per_second):
    return lambda moment: str(int(moment.replace(tzinfo=BERLIN).timestamp()) * per_second)


def serial(decimals):
    return lambda moment: f"{(moment - datetime.fromisoformat('1899-12-30')) / timedelta(days=1):.{decimals}f}"


def hour_ending(pattern):
    return lambda m: f"{m - timedelta(days=1):{pattern}} 24:00" if m.hour == 0 else f"{m:{pattern} %H:%M}"


PATTERNS = [
    *("%Y-%m-%dT%H:%M:%S.0000000", "%Y/%m/%d %H:%M", "%Y.%m.%d %H:%M", "%d.%m.%Y %H:%M", "%d/%m/%y %H:%M"),
    *(
        "%m/%d/%Y %I:%M:%S %p",
        "%d-%b-%y %H:%M:%S",
        "%d %B %Y %H:%M",
        "%b %d, %Y %I:%M %p",
        "%a, %d %b %Y %H:%M:%S +0100",
    ),
    *("%Y年%m月%d日 %H:%M", "%Y年%m月%d日%H时%M分", "%Y%m%d%H%M%S", "%Y%m%d%H", "%Y%m%d %H:%M", "%Y%m%dT%H%M%S"),
    *("%d%b%Y:%H:%M:%S", "%Y-%m-%d %H:%M:%S+01", "%Y-%m-%d %H:%M:%S,000", "%d.%m.%Y %H.%M"),
]
SPELLINGS = {pattern: spelled(pattern) for pattern in PATTERNS} | {
    "utc": lambda moment: f"{moment - timedelta(hours=1):%Y-%m-%dT%H:%M:%SZ}",
    "india": lambda moment: f"{moment + timedelta(hours=4.5):%Y/%m/%d %H:%M +05:30}",
    "unpadded": lambda moment: f"{moment.year}/{moment.month}/{moment.day} {moment.hour}:00",
    "bare midnight": lambda moment: f"{moment:%d/%m/%Y %H:%M}".removesuffix(" 00:00"),
    "24:00": hour_ending("%Y-%m-%d"),
    "epoch s": epoch(1),
    "epoch ms": epoch(10**3),
    "epoch ns": epoch(10**9),
    "serial": serial(9),
    "short serial": serial(4),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_any_common_spelling_gives_the_same_instants(tmp_path, spelling):
    assert_clean(read(tmp_path, table(SPELLINGS[spelling], separator=";"))[0])


@pytest.mark.parametrize("spelling", [hour_ending("%d/%m/%Y"), SPELLINGS["bare midnight"], spelled("%Y-%m-%d %H:%M")])
def test_time_format_allows_for_midnight_and_for_files_that_need_none(tmp_path, spelling):
    assert_clean(read(tmp_path, table(spelling), history='time_format = "%d/%m/%Y %H:%M"')[0])


def test_date_and_time_can_have_a_column_each(tmp_path):
    assert_clean(read(tmp_path, table(spelled("%d.%m.%Y,%H:%M"), header=("Date", "Time", "BV", "CO", "CO2")))[0])


def stamps(folder, *cells, **settings):
    readings, notes = read(
        folder, "Time,BV,CO,CO2\n" + "".join(f"{c},{n},23,21\n" for n, c in enumerate(cells)), **settings
    )
    by_row = readings.values[:, 0].argsort()
    return [rfc3339(time, BERLIN)[5:] for time in readings.time[by_row]], notes


def test_day_and_month_are_never_guessed(tmp_path):
    cells = ("01/02/2025 10:00", "02/02/2025 10:00", "03/02/2025 10:00")
    with pytest.raises(InputError, match=r'day and month.*ambiguous; set time_format.*"%d/%m/%Y %H:%M"'):
        stamps(tmp_path, *cells)
    assert stamps(tmp_path, *cells, history='time_format = "%m/%d/%Y %H:%M"')[0][0] == "01-02T10:00:00+01:00"
    assert stamps(tmp_path, *cells, history='time_format = "%d/%m/%y %H:%M:%S"')[0][0] == "02-01T10:00:00+01:00"


def test_one_late_date_settles_the_order_for_the_whole_column(tmp_path):
    assert stamps(tmp_path, "01/02/2025 10:00", "13/02/2025 10:00")[0][0] == "02-01T10:00:00+01:00"


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (("13/02/2025 10:00", "14/02/2025 10:00", "02/15/2025 10:00"), r"row 4 \('02/15/2025 10:00'\)"),
        (("2025-02-27 10:00", "2025-02-28 10:00", "2025-02-30 10:00"), "row 4"),
        (("2025-02-27 10:00", "2025-02-27 25:00"), "row 3"),
        (("2025-02-27 10:00", "0025-02-27 11:00"), "row 3"),
        (("2025-02-27", "2025-02-27", "2025-02-28", "2025-02-28"), "dates without a time of day"),
        (("2025-03-30 01:00", "2025-03-30 02:00", "2025-03-30 03:00"), "row 3.*does not exist.*timezone"),
    ],
)
def test_a_time_that_cannot_be_right_is_refused_by_its_row(tmp_path, cells, cause):
    with pytest.raises(InputError, match=cause):
        stamps(tmp_path, *cells)


def test_two_columns_of_times_need_choosing_between(tmp_path):
    text = table(lambda end: f"{end - timedelta(hours=1)},{end}", header=("From", "To", "BV", "CO", "CO2"))
    with pytest.raises(InputError, match=r"more than one column of times among 'From', 'To'.*time_columns"):
        read(tmp_path, text)
    assert_clean(read(tmp_path, text, history='time_columns = ["to"]')[0])


def across(change, step):
    moments = [instant(datetime.fromisoformat(change)) + step * MINUTE * count for count in range(-12, 12)]
    return [rfc3339(moment, BERLIN) for moment in moments]


@pytest.mark.parametrize("change", ["2025-03-30T01:00Z", "2025-10-26T01:00Z"])
@pytest.mark.parametrize("step", [60, 10])
@pytest.mark.parametrize("order", [list, reversed, lambda times: sorted(times, key=lambda time: time[:19])])
def test_local_times_are_right_across_both_clock_changes(tmp_path, change, step, order):
    times = list(order(across(change, step)))
    found, notes = stamps(tmp_path, *(time[:19] for time in times))
    assert found == [time[5:] for time in times]
    assert not notes.warnings


def test_each_tag_of_a_long_table_has_its_own_repeated_hour(tmp_path):
    times = across("2025-10-26T01:00Z", 20)
    rows = "".join(f"{time[:19]},{tag},{n + 10}\n" for tag in ("CO", "CO2") for n, time in enumerate(times))
    readings, _ = read(tmp_path, "Time,Tag,Value\n" + rows, history='tag_column = "Tag"\nvalue_column = "Value"')
    assert [rfc3339(time, BERLIN) for time in readings.time] == times
    assert readings.values[:, 1].tolist() == readings.values[:, 2].tolist() == list(range(10, 34))


def test_a_repeated_hour_that_appears_once_is_pointed_out(tmp_path):
    _, notes = stamps(tmp_path, "2025-10-26 01:30", "2025-10-26 02:30", "2025-10-26 03:30")
    assert "may be an hour out" in notes.warnings[0]


def test_the_hour_that_ends_as_the_clocks_go_forward_may_be_called_two(tmp_path):
    found, _ = stamps(tmp_path, "2025-03-30 01:00", "2025-03-30 02:00", "2025-03-30 04:00")
    assert found[1] == "03-30T03:00:00+02:00"


def test_epochs_after_2033_are_not_taken_for_compact_dates(tmp_path):
    assert stamps(tmp_path, 2000010100, 2000013700, 2000017300)[0][0] == "05-18T08:21:40+02:00"


def test_a_historian_can_keep_a_zone_of_its_own(tmp_path):
    assert stamps(tmp_path, "2025-03-30 02:30", history='timezone = "UTC"')[0] == ["03-30T04:30:00+02:00"]
