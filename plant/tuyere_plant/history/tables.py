"""Turns one table into readings."""

import numpy as np

from tuyere_plant.arrays import Flags, Floats, Ints
from tuyere_plant.clock import DAY, HOUR, milliseconds
from tuyere_plant.errors import InputError
from tuyere_plant.furnace import Furnace
from tuyere_plant.history.files import Cells, Table
from tuyere_plant.history.layout import Layout
from tuyere_plant.history.merging import Parts, pivot
from tuyere_plant.history.notes import Notes
from tuyere_plant.history.periods import stamp_at_end
from tuyere_plant.history.rows import Rows, read_rows
from tuyere_plant.history.stamps import read_stamps, with_clock
from tuyere_plant.history.times import NO_TIME, parse_times
from tuyere_plant.readings import Readings


def read_table(furnace: Furnace, table: Table, layout: Layout, notes: Notes) -> Parts:
    used = layout.columns
    notes.ignored.update(
        {name.strip(): None for at, name in enumerate(layout.names) if at not in used and name.strip()}
    )
    rows = read_rows(furnace, table, layout, notes)
    if rows is None:
        return Parts([], [])
    time, report = _times(furnace, table, layout, rows, notes)
    stamped, split = time != NO_TIME, len(furnace.process_tags)
    shape = "long" if layout.long else "wide"
    notes.tables.append(
        f'{table.name}: {stamped.sum():,} rows, {shape}, stamped by "{layout.names[layout.times.stamp]}"'
    )
    analyses = []
    for tag in range(split, len(furnace.tags)):
        values = rows.values[:, tag] if rows.tag is None else np.where(rows.tag == tag, rows.values[:, 0], np.nan)
        if (known := np.flatnonzero(stamped & ~np.isnan(values))).size:
            arrival = _arrival(furnace, tag, time[known], report[known], known + layout.header + 2)
            analyses.append((time[known], arrival, np.full(len(known), tag), values[known]))
    if rows.tag is None:
        process = _wide_process(furnace, layout, rows, time)
    else:
        kept = stamped & (rows.tag >= 0) & (rows.tag < split)
        process = pivot(furnace, time[kept], time[kept], rows.tag[kept], rows.values[kept, 0], notes)
    if furnace.history.stamp == "start":
        process = stamp_at_end(furnace, process)
    cells = [np.concatenate(column) for column in zip(*analyses, strict=True)]
    return Parts([process], [pivot(furnace, cells[0], cells[1], cells[2], cells[3], notes)] if cells else [])


def _times(furnace: Furnace, table: Table, layout: Layout, rows: Rows, notes: Notes) -> tuple[Ints, Ints]:
    columns, split = layout.times, len(furnace.process_tags)
    series = np.zeros(len(rows.values), dtype=np.int64) if rows.tag is None else rows.tag
    known = ~np.isnan(rows.values)
    matter = known.any(axis=1) & (series >= 0)
    process = known[:, :split].any(axis=1) if rows.tag is None else matter & (series < split)
    cells = rows.text[columns.stamp]
    cells = cells if columns.clock is None else with_clock(cells, rows.text[columns.clock])
    time, warnings = read_stamps(furnace, cells, matter, series, layout.header + 2)
    if (matter & (time == NO_TIME)).sum() > max(5, matter.sum() / 10) or (matter.any() and (time == NO_TIME).all()):
        raise InputError(
            f"too many {warnings[0].replace(' are left out', '')}; fill them in, or correct time_columns in [history]"
        )
    notes.warnings += [f"{table.name}: {warning}" for warning in warnings]
    if _lacks_time_of_day(furnace, cells, matter, time):
        problem = f'column "{layout.names[columns.stamp]}" has dates without a time of day'
        if (process & (series == series[process.argmax()])).sum() > 1:
            raise InputError(f"{problem}; add HH:MM")
        if columns.report is None and not process.any():
            notes.warnings.append(f"{table.name}: {problem}, so each tag's delay must count from 00:00")
    if columns.report is None or not (matter & ~process if layout.long else known[:, split:]).any():
        return time, np.full(len(time), NO_TIME)
    return time, read_stamps(furnace, rows.text[columns.report], matter, series, layout.header + 2)[0]


def _lacks_time_of_day(furnace: Furnace, cells: Cells, matter: Flags, time: Ints) -> bool:
    stamped = np.flatnonzero(matter & (time != NO_TIME))
    # Days alone are whole days apart, but for a change of the clocks.
    if len(stamped) < 2 or ((time[stamped] - time[stamped[0]] + HOUR) % DAY > 2 * HOUR).any():
        return False
    days = parse_times(cells, furnace.history.time_format).stamps[stamped]
    return not (days % DAY).any()


def _arrival(furnace: Furnace, column: int, time: Ints, report: Ints, row_numbers: Ints) -> Ints:
    tag, unreported = furnace.tags[column], report < time
    if tag.delay is not None:
        return np.where(unreported, time + milliseconds(tag.delay), report)
    if unreported.any():
        lack = "no report times" if (report == NO_TIME).all() else "no report time at or after its sample time"
        raise InputError(
            f'tag "{tag.name}" has {lack} (row {row_numbers[unreported.argmax()]}); give the tag its usual '
            'delay from sample to report, such as delay = "PT30M", or name report_columns in [history]'
        )
    return report


def _wide_process(furnace: Furnace, layout: Layout, rows: Rows, time: Ints) -> Readings:
    split = len(furnace.process_tags)
    listed = np.isin(np.arange(len(furnace.tags)), [tag for tag in layout.values if tag < split])
    analysis_only = rows.filled[:, split:].any(axis=1) & ~rows.filled[:, :split].any(axis=1)
    values: Floats = rows.values
    present: Flags = rows.filled
    values[:, split:] = np.nan
    # Where values are stored on change, an empty cell says "as before", not "no value".
    present[:] = present & listed if furnace.history.sampling == "on_change" else listed
    kept = (time != NO_TIME) & ~analysis_only & present.any(axis=1)
    readings = Readings(time, time, values, present)
    at = np.flatnonzero(kept)
    if len(at) and at[-1] - at[0] + 1 == len(at):
        return readings[at[0] : at[-1] + 1]  # a view, where a copy would double the memory
    return readings[kept]
