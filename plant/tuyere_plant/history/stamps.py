"""Gives each row of a table its instant, or refuses the table with the row at fault."""

from zoneinfo import ZoneInfo

import pyarrow.compute as pc

from tuyere_plant.arrays import Flags, Ints
from tuyere_plant.clock import DAY
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace
from tuyere_plant.history.cells import tidy
from tuyere_plant.history.files import Cells
from tuyere_plant.history.times import NO_TIME, parse_times
from tuyere_plant.history.zones import to_instants
from tuyere_plant.names import listing
from tuyere_plant.native import YEARS

_EARLIEST, _LATEST = ((year - 1970) * 365.25 * DAY for year in (YEARS.start, YEARS.stop))


def with_clock(dates: Cells, clocks: Cells) -> Cells:
    days = pc.replace_substring_regex(tidy(dates), r"[ T]00:00:00(\.0*)?$", "")
    return pc.binary_join_element_wise(days, tidy(clocks), " ")


def read_stamps(furnace: Furnace, cells: Cells, matter: Flags, series: Ints, first_row: int) -> tuple[Ints, list[str]]:
    """Instants, and warnings. A row without a time, such as a total, gets NO_TIME.

    Only the rows that `matter`, those with numbers, can be at fault.
    """
    settings = furnace.history
    zone = ZoneInfo(settings.timezone) if settings.timezone else furnace.zone

    def first(rows: Flags) -> str:
        row = int(rows.argmax())
        return f"row {first_row + row} ({listing(tidy(cells[row : row + 1]).to_pylist())})"

    times = parse_times(cells, settings.time_format)
    times.stamps[(times.stamps < _EARLIEST) | (times.stamps > _LATEST)] = NO_TIME
    warnings = []
    if (unread := matter & (times.stamps == NO_TIME)).any():
        dated = unread & pc.match_substring_regex(tidy(cells), r"^\d|\d[-/.:]\d").to_numpy(zero_copy_only=False)
        if dated.any():
            fix = f'time_format "{settings.time_format}"' if settings.time_format else "the column's one time_format"
            raise InputError(f"the time in {first(dated)} is not a real date, or does not fit {fix}; correct either")
        warnings.append(f"rows with numbers but no time are left out: {unread.sum()}, from {first(unread)}")
    instants = to_instants(times, zone, series)
    if (skipped := instants.skipped & matter).any():
        raise InputError(
            f"the time in {first(skipped)} does not exist in {zone}, where the clocks went forward; if this file "
            'ignores daylight saving, give its own timezone in [history], such as "UTC", or "Etc/GMT-1" for UTC+1'
        )
    if (doubtful := instants.doubtful & matter).any():
        warnings.append(
            f"rows in the hour that the clocks repeat may be an hour out, since their order does not say which time "
            f"round it is: {doubtful.sum()}, from {first(doubtful)}"
        )
    return instants.time, warnings
