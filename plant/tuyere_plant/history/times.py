"""A column of times, in whichever one spelling it uses."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tuyere_plant.arrays import Flags, Floats, Ints
from tuyere_plant.clock import DAY, HOUR, MINUTE, SECOND
from tuyere_plant.errors import InputError
from tuyere_plant.history.cells import distinct, tidy
from tuyere_plant.history.files import Cells

NO_TIME = np.iinfo(np.int64).min
_SERIAL_DAYS, _SERIAL_EPOCH = (25_569, 80_000), 25_569
_EPOCH_SECONDS = (3e8, 7e9)

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
DATE = (
    r"\d{1,4}[-/.年] ?\d{1,2}[-/.月] ?\d{1,4}[日.]?|\d{8}|\d{1,2}[-/. ]*[a-z]{3,9}[-/., ]*(?:\d{4}|\d\d)"
    r"|[a-z]{3,9}[-/. ]+\d{1,2}[-/., ]+\d{2,4}|\d{4}[-/. ][a-z]{3,9}[-/. ]\d{1,2}"
)
CLOCK = r"(?:[上下]午 ?)?\d{1,2}[:.时]\d\d分?(?:[:.]?\d\d(?:[.,:]\d+)?秒?)?(?: ?[ap]\.?m\.?)?|\d{1,2} ?[ap]m|\d{1,2}时"
_ZONE = r"z|(?:utc|gmt)?[-+]\d{1,2}(?::?\d\d)?|utc|gmt"
STAMP = rf"^{_WEEKDAY}(?P<date>{DATE})(?:(?:[ t_:]|,? +|\b)(?P<clock>{CLOCK}|\d{{6}}) ?(?P<zone>{_ZONE})?)?$"
_ORDERS = [
    *("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%y %m %d", "%Y%m%d"),
    *(
        order.replace("b", month)
        for order in ("%d %b %Y", "%d %b %y", "%b %d %Y", "%b %d %y", "%Y %b %d")
        for month in "bB"
    ),
]
_COMPACT = {8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}


class AmbiguousDatesError(InputError):
    def __init__(self, example: str, likeliest: str) -> None:
        super().__init__(
            f'the order of day and month in dates such as "{example}" is ambiguous; '
            f'set time_format in [history], probably to "{likeliest}"'
        )
        self.likeliest = likeliest


@dataclass(frozen=True)
class Times:
    stamps: Ints
    """Milliseconds since 1970 on the clock that the cell was written by, or NO_TIME."""
    absolute: Flags
    """Whether that clock is UTC, because the cell has an offset or is an epoch."""


def parse_times(cells: Cells, time_format: str | None = None) -> Times:
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        return _typed(cells, getattr(cells.type, "tz", None))
    text = tidy(cells)
    if time_format and (stated := _stated(text, time_format)):
        return stated
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid):
            text[:1].cast(pa.timestamp("us", zone))  # a failing cast is slow: try one first
            return _typed(pc.if_else(pc.equal(text, ""), None, text).cast(pa.timestamp("us", zone)), zone)
    numeric = pc.match_substring_regex(text, r"^\d+([.,]\d+)?([eE]\+?\d\d?)?$")
    if 2 * numeric.true_count > pc.match_substring_regex(text, r"\d").true_count:
        numbers = pc.replace_substring(pc.if_else(numeric, text, None), ",", ".").cast(pa.float64())
        return _numeric(numbers.to_numpy(zero_copy_only=False))
    return _spelled(text, time_format)


def _all(stamps: Ints, absolute: bool) -> Times:
    return Times(stamps, np.full(len(stamps), absolute))


def _typed(cells: Cells, zone: str | None) -> Times:
    stamps = cells.cast(pa.timestamp("ms", zone), safe=False).cast(pa.int64()).fill_null(NO_TIME)
    return _all(stamps.to_numpy().copy(), zone is not None)


def _stated(text: Cells, time_format: str) -> Times | None:
    """None if no cell fits: the format is then meant for another file of the same history."""
    midnight = r"([ T])24(:00(:00)?)\b"
    next_day = pc.match_substring_regex(text, midnight).to_numpy(zero_copy_only=False)
    spelled = pc.replace_substring_regex(text, midnight, r"\100\2") if next_day.any() else text
    try:
        parsed = pd.to_datetime(spelled.to_pandas(), format=time_format, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise InputError(f'time_format "{time_format}" in [history] is not valid: {error}') from error
    stamps = parsed.dt.tz_localize(None).to_numpy("datetime64[ms]").astype(np.int64)
    if (stamps == NO_TIME).all():
        return None
    if "%I" in time_format and "%p" not in time_format:
        raise InputError("time_format in [history] has %I without %p; write %H for a 24-hour clock")
    stamps[next_day & (stamps != NO_TIME)] += DAY
    missed = np.flatnonzero(stamps == NO_TIME)
    if " %H" in time_format and len(missed):  # spreadsheets and databases write midnight as the bare date
        bare = pd.to_datetime(text.take(missed).to_pandas(), format=time_format.split(" %H")[0], errors="coerce")
        stamps[missed] = bare.to_numpy("datetime64[ms]").astype(np.int64)
    return _all(stamps, "%z" in time_format.lower() or time_format.endswith("Z"))


def _numeric(numbers: Floats) -> Times:
    middle = float(np.nanmedian(numbers))
    digits = len(str(int(middle)))
    if digits in _COMPACT and 1990 <= middle // 10 ** (digits - 4) < 2100:
        compact = _stated(tidy(pa.array(numbers, from_pandas=True).cast(pa.int64(), safe=False)), _COMPACT[digits])
        if compact and 2 * (compact.stamps != NO_TIME).sum() > np.isfinite(numbers).sum():  # else epochs from 2033 on
            return compact
    for per_second in (1, 1e3, 1e6, 1e9):
        if _EPOCH_SECONDS[0] < middle / per_second < _EPOCH_SECONDS[1]:
            seconds = numbers / per_second
            return _all(_whole(seconds * SECOND, (seconds > _EPOCH_SECONDS[0]) & (seconds < _EPOCH_SECONDS[1])), True)
    fits = (numbers > _SERIAL_DAYS[0]) & (numbers < _SERIAL_DAYS[1])
    # A serial saved with four decimals is up to 4 s off, which would put 19:00 in the next hour.
    step = MINUTE if np.array_equal(np.round(numbers[fits], 4), numbers[fits]) else SECOND
    return _all(_whole(np.round((numbers - _SERIAL_EPOCH) * DAY / step) * step, fits), False)


def _whole(stamps: Floats, known: Flags) -> Ints:
    return np.where(known, np.round(np.where(known, stamps, 0)).astype(np.int64), NO_TIME)


def _spelled(text: Cells, time_format: str | None) -> Times:
    parts = pc.extract_regex(pc.utf8_lower(text), STAMP)
    (dates, date_rows), (clocks, clock_rows), (zones, zone_rows) = (distinct(part) for part in parts.flatten())
    example = text[int(parts.is_valid().to_numpy(zero_copy_only=False).argmax())].as_py()
    days = _days(dates.to_pylist(), example, time_format)[date_rows]
    since_midnight = np.array([_clock(clock) for clock in clocks.to_pylist()])[clock_rows]
    offsets = np.array([_offset(zone) for zone in zones.to_pylist()])[zone_rows]
    stamps = days * DAY + since_midnight - np.nan_to_num(offsets)
    return Times(_whole(stamps, ~np.isnan(stamps)), ~np.isnan(offsets))


def _days(dates: list[str], example: str, time_format: str | None) -> Floats:
    """Days since 1970, by the one order of day, month and year that fits most dates."""
    words = [" ".join(re.findall(r"\d+|[a-z]+", text)).replace("sept ", "sep ") for text in dates]
    sample = words[:: len(words) // 50 + 1]
    orders = [order for order in _ORDERS if not all(np.isnan(_day(text, order)) for text in sample)] or _ORDERS[:1]
    readings = {order: np.array([_day(text, order) for text in words]) for order in orders}
    fitted = {order: int(np.isfinite(days).sum()) for order, days in readings.items()}
    best = [order for order in orders if fitted[order] == max(fitted.values())]
    if not fitted[best[0]]:
        return readings[best[0]]
    stated = " ".join(re.findall(r"%[dmy]", (time_format or "").replace("%Y", "%y")))
    best = [order for order in best if order.lower() == stated] or best
    span = {order: np.nanmax(readings[order]) - np.nanmin(readings[order]) + 1 for order in best}
    best.sort(key=span.__getitem__)
    # Days taken for years would scatter the rows over decades. Day and month are never told apart by such a guess.
    rivals = [order for order in best[1:] if "%y %m %d" not in (order, best[0]) or span[order] < 10 * span[best[0]]]
    if any(not np.array_equal(readings[order], readings[best[0]], equal_nan=True) for order in rivals):
        raise AmbiguousDatesError(example, _as_format(example, best[0]))
    return readings[best[0]]


def _day(text: str, order: str) -> float:
    try:
        return datetime.strptime(text, order).toordinal() - date(1970, 1, 1).toordinal()  # noqa: DTZ007
    except ValueError:
        return np.nan


def _clock(text: str) -> float:
    fields = re.findall(r"\d\d", text) if text.isdigit() else re.findall(r"\d+", text)
    hour, minute, second, fraction = (*fields, "0", "0", "0", "0")[:4]
    hours, within = int(hour), int(minute) * MINUTE + int(second) * SECOND + int(fraction[:3].ljust(3, "0"))
    if half := re.search("[ap上下]", text):
        if hours > 12:
            return np.nan
        hours = hours % 12 + 12 * (half[0] in "p下")
    valid = int(minute) < 60 and int(second) <= 60 and hours * HOUR + within <= DAY
    return hours * HOUR + within if valid else np.nan


def _offset(text: str) -> float:
    if not (found := re.search(r"([-+])(\d{1,2}?):?(\d\d)?$", re.sub(r"([-+]\d\d)$", r"\1:00", text))):
        return 0 if text else np.nan
    return (int(found[2]) * HOUR + int(found[3] or 0) * MINUTE) * (-1 if found[1] == "-" else 1)


def _as_format(example: str, order: str) -> str:
    """The example with strptime codes in place of its numbers."""
    twelve_hour = re.search(r"(?i)[ap]m$", example)
    codes = iter([*order.split(), "%I" if twelve_hour else "%H", "%M", "%S", "%f"])
    bare = re.sub(r"(?<=:\d\d)( ?)[-+]\d\d:?\d\d$", r"\1%z", example)
    return re.sub(r"(?i)[ap]m$", "%p", re.sub(r"\d+", lambda _: next(codes, ""), bare))
