"""Repeated stamps, overlapping files, and the order in which it all would have arrived."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tuyere_plant.arrays import Flags, Floats, Ints
from tuyere_plant.furnace import Furnace, Tag
from tuyere_plant.history.notes import Notes
from tuyere_plant.readings import Readings, is_sentinel


@dataclass(frozen=True)
class Parts:
    process: list[Readings]
    analyses: list[Readings]


def believable(tag: Tag, values: Floats) -> Flags:
    """The samples that may go into a mean."""
    standard = tag.to_standard(values)
    return ~is_sentinel(values) & (standard >= tag.plausible[0]) & (standard <= tag.plausible[1])


def pivot(furnace: Furnace, time: Ints, arrival: Ints, tag: Ints, values: Floats, notes: Notes) -> Readings:
    """Single cells, gathered into a row for each stamp and arrival."""
    merged, rows = _stamps(time, arrival, len(furnace.tags))
    repeats = [_average_into(merged, furnace, one, rows[tag == one], values[tag == one]) for one in np.unique(tag)]
    notes.repeated_stamps += max(repeats, default=0)
    return merged


def average(furnace: Furnace, parts: Sequence[Readings], notes: Notes) -> Readings:
    """The tables of one file as one, with a row for each stamp."""
    if len(parts) == 1 and (np.diff(parts[0].time) > 0).all():
        return parts[0]
    merged, rows = _stamps_of(parts, len(furnace.tags))
    repeats = 0
    for column in range(len(furnace.tags)):
        there = np.concatenate([part.present[:, column] for part in parts])
        values = np.concatenate([part.values[:, column] for part in parts])
        repeats = max(repeats, _average_into(merged, furnace, column, rows[there], values[there]))
    notes.repeated_stamps += repeats
    return merged


def overlay(parts: Sequence[Readings]) -> Readings:
    """Several files as one. Where two have the same tag and stamp, the later wins."""
    if len(parts) == 1:
        return parts[0]
    merged, rows = _stamps_of(parts, parts[0].values.shape[1])
    for part, own in zip(parts, np.split(rows, np.cumsum([len(part) for part in parts[:-1]])), strict=True):
        for start in range(0, len(part), 2**16):  # in pieces, to keep the copies small
            piece, at = part[start : start + 2**16], own[start : start + 2**16]
            merged.values[at] = np.where(piece.present, piece.values, merged.values[at])
            merged.present[at] |= piece.present
    return merged


def drop_superseded(files: Sequence[Readings]) -> None:
    """A result that a later file repeats is that file's alone, whenever each says that it was reported."""
    for column in range(files[0].values.shape[1]):
        later = np.empty(0, dtype=np.int64)
        for file in reversed(files):
            if file.present[:, column].any():
                stamps = file.time[file.present[:, column]]
                repeated = np.isin(file.time, later)
                file.present[repeated, column], file.values[repeated, column] = False, np.nan
                later = np.union1d(later, stamps)


def by_arrival(process: Readings, analyses: Readings) -> Readings:
    """Each is sorted already. At a tie, analyses go first."""
    analyses = analyses[np.flatnonzero(analyses.present.any(axis=1))]
    if not len(analyses):
        return process
    at = np.searchsorted(process.arrival, analyses.arrival)
    return Readings(
        *(
            np.insert(old, at, new, axis=0)
            for old, new in zip(vars(process).values(), vars(analyses).values(), strict=True)
        )
    )


def _stamps_of(parts: Sequence[Readings], width: int) -> tuple[Readings, Ints]:
    return _stamps(
        np.concatenate([part.time for part in parts]), np.concatenate([part.arrival for part in parts]), width
    )


def _stamps(time: Ints, arrival: Ints, width: int) -> tuple[Readings, Ints]:
    """An empty row for each distinct stamp and arrival, in order of arrival, and the row that each input has."""
    order = np.lexsort((time, arrival))
    new = np.ones(len(time), dtype=bool)
    new[1:] = (np.diff(time[order]) != 0) | (np.diff(arrival[order]) != 0)
    rows = np.empty(len(time), dtype=np.int64)
    rows[order] = np.cumsum(new) - 1
    merged = Readings.blank(time[order[new]], width)
    merged.arrival[:] = arrival[order[new]]
    return merged, rows


def _average_into(merged: Readings, furnace: Furnace, column: int, rows: Ints, values: Floats) -> int:
    """Returns how many values shared a row. One that cannot be believed stands only where the row has no better."""
    merged.present[rows, column] = True
    merged.values[rows, column] = values
    shared = np.bincount(rows, minlength=len(merged))[rows] > 1
    stamps, rows = np.unique(rows[shared], return_inverse=True)
    values = values[shared]
    good, known = believable(furnace.tags[column], values), ~np.isnan(values)
    means = np.full(len(stamps), np.nan)
    means[rows[known]] = values[known]
    means[rows[good]] = values[good]
    # Summing departures from one of them leaves identical repeats exactly as they were.
    departures = np.bincount(rows[good], values[good] - means[rows[good]], len(stamps))
    merged.values[stamps, column] = means + departures / np.maximum(np.bincount(rows[good], minlength=len(stamps)), 1)
    return len(values) - len(stamps)
