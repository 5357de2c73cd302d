from tuyere_daemon.relay.merge import Lane, Merge
from tuyere_daemon.store.records import Position
from tuyere_plant.native import Reading


def lane(number):
    return Lane(Position("plant", number, 0), Position("plant", number, 0))


def add(merge, lane, times, *, column=0, now=0.0, is_process=True):
    for time in times:
        merge.add(lane, Reading("bf", time, {column: float(time)}), is_process, now)
        lane.read = lane.read._replace(next_offset=lane.read.next_offset + 1)


def times(readings):
    return [reading.time for reading in readings]


def test_partitions_read_one_after_another_come_out_in_time_order_with_their_tags_joined():
    merge = Merge()
    for column in range(3):
        add(merge, lane(column), [1, 2, 3], column=column)
    released = merge.release_received(before=1)
    assert times(released) == [1, 2, 3]
    assert released[1].values == {0: 2.0, 1: 2.0, 2: 2.0}


def test_a_fresh_reading_waits_unless_an_older_arrival_would_overtake_it():
    merge = Merge()
    add(merge, lane(0), [5], now=0)
    add(merge, lane(1), [4, 6], now=2)
    assert times(merge.release_received(before=1)) == [4, 5]
    assert times(merge.release_received(before=3)) == [6]


def test_a_partition_is_passed_only_up_to_its_first_unreleased_message():
    merge, first, second = Merge(), lane(0), lane(1)
    add(merge, first, [1, 9, 2])
    add(merge, second, [3, 3, 3])
    assert times(merge.release_behind([second])) == [1, 2, 3]
    assert (first.passed.next_offset, second.passed.next_offset) == (1, 3)


def test_one_wild_stamp_does_not_move_a_partitions_clock():
    merge, slow, fast = Merge(), lane(0), lane(1)
    add(merge, slow, [1, 2, 10**9])
    add(merge, fast, [1, 2, 3, 4, 5, 6, 7])
    assert times(merge.release_behind([slow, fast])) == [1, 2]


def test_a_lab_result_keeps_its_place_in_its_partition():
    merge, only = Merge(), lane(0)
    add(merge, only, [10, 10, 10])
    add(merge, only, [3], column=5, is_process=False)
    add(merge, only, [11])
    assert times(merge.release_received(before=1)) == [10, 3, 11]


def test_a_partition_that_never_catches_up_cannot_fill_the_memory():
    merge, silent = Merge(capacity=10), lane(1)
    add(merge, lane(0), range(50))
    assert times(merge.release_behind([silent])) == list(range(30))
