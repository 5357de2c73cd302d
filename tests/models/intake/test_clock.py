from tests.support.furnaces import FURNACE, at, hourly, readings_of, usual
from tuyere_models.block import State
from tuyere_models.intake.clock import LONGEST_GAP
from tuyere_models.intake.pipeline import Intake, all_hours


def closed_by_each(rows, intake=None):
    """For each reading, the hours since midnight that it closes."""
    intake = intake or Intake(FURNACE)
    return [[(end - at(0)) // 3_600_000 for end in intake.feed(readings_of([row])).end.tolist()] for row in rows]


def test_an_hourly_reading_closes_its_own_local_hour():
    assert closed_by_each(hourly(1, 3)) == [[1], [2], [3]]


def test_an_hour_waits_for_every_tag_heard_in_the_hour_before():
    rows = [*hourly(1, 1), *((at(2), {tag: value}) for tag, value in (usual() | {"H2": None}).items())]
    assert closed_by_each(rows) == [[1], [], [], [], [], [2]]


def test_a_silent_tag_holds_up_one_hour_for_the_grace_period_only():
    def without_h2(minutes):
        return at(1, minutes), {tag: value for tag, value in usual(minutes).items() if tag != "H2"}

    rows = [*hourly(1, 1), *map(without_h2, (30, 60, 69, 70, 120))]
    assert closed_by_each(rows) == [[1], [], [], [], [2], [3]]


def test_lab_results_close_nothing():
    assert closed_by_each([*hourly(1, 1), (at(5), {"P": 0.14})]) == [[1], []]


def test_an_hourly_feed_may_be_two_minutes_off():
    rows = [(at(hour, minutes), usual(hour)) for hour, minutes in [(1, 1.5), (2, -2), (3, 2), (4, 0.1)]]
    assert closed_by_each(rows) == [[], [1, 2], [3], [4]]


def test_a_minute_feed_is_never_moved_to_the_hour():
    rows = [(at(1, minute), usual(minute) | {"BP": 300 + minute}) for minute in range(1, 121)]
    hours = all_hours(FURNACE, readings_of(rows))
    assert hours.end.tolist() == [at(2), at(3)]
    assert hours.raw[:, 0, 1].tolist() == [330.5, 390.5]


def test_empty_hours_come_out_when_a_later_reading_arrives():
    hours = Intake(FURNACE).feed(readings_of([*hourly(1, 2), *hourly(5, 5)]))
    assert hours.end.tolist() == [at(hour) for hour in range(1, 6)]
    assert hours.state[2:].tolist() == [State.NO_DATA, State.NO_DATA, State.RUNNING]


def test_a_long_jump_waits_for_a_second_stamp():
    assert closed_by_each([*hourly(1, 2), *hourly(10, 11)]) == [[1], [2], [], list(range(3, 12))]


def test_readings_dated_next_year_do_not_make_the_others_late():
    rows = [*hourly(1, 2), *hourly(9000, 9000), *hourly(3, 3), *hourly(9001, 9001), *hourly(4, 4)]
    assert closed_by_each(rows) == [[1], [2], [], [3], [], [4]]


def test_a_wrong_first_stamp_gives_way():
    assert closed_by_each([*hourly(9000, 9000), *hourly(1, 2)])[1:] == [[1], [2]]


def test_years_of_silence_publish_a_bounded_number_of_hours():
    closed = closed_by_each([*hourly(1, 2), *hourly(50_000, 50_001)])[-1]
    assert (len(closed), closed[0], closed[-2:]) == (LONGEST_GAP, 3, [50_000, 50_001])


def test_the_wall_clock_closes_only_an_hour_that_has_readings():
    intake = Intake(FURNACE)
    intake.feed(readings_of(hourly(1, 2)))
    assert not len(intake.closing())
    intake.feed(readings_of([(at(2, 20), usual())]))
    closing = intake.closing()
    assert intake.feed(closing).end.tolist() == [at(3)]
    assert not len(intake.feed(closing))
