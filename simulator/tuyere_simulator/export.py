"""Writes a simulated history as a plant would export it, with the truth beside it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec
import numpy as np

from tuyere_plant.arrays import Floats, Ints
from tuyere_plant.clock import HOUR
from tuyere_plant.errors import InputError
from tuyere_simulator.furnace import SimulatedFurnace, Stretch
from tuyere_simulator.tags import COKE, HEADING, HOT_METAL, NAMES, PROCESS, SINTER
from tuyere_simulator.timeline import Episode

_FILES = {"process.csv": PROCESS, "hot_metal.csv": HOT_METAL, "sinter.csv": SINTER, "coke.csv": COKE}


def write_simulation(out: Path, days: int, seed: int) -> None:
    simulated = SimulatedFurnace(days, seed)
    write_stretch(out, simulated, simulated.run(24 * days))


def write_stretch(out: Path, simulated: SimulatedFurnace, stretch: Stretch) -> None:
    """`stretch` must start with the campaign. An earlier simulation in `out` is replaced, but no other file is."""
    try:
        _check_nothing_is_lost(out)
        (out / "truth").mkdir(parents=True, exist_ok=True)
        (out / "furnace.toml").write_text(simulated.furnace_file, encoding="utf-8")
        readings = stretch.readings
        for name, tags in _FILES.items():
            columns = [NAMES.index(tag) for tag in tags]
            rows = readings[readings.present[:, columns[0]]]
            times = {"time": rows.time} if tags is PROCESS else {"sample_time": rows.time, "report_time": rows.arrival}
            _write_table(out / name, times, dict(zip(tags, rows.values[:, columns].T, strict=True)))
        _write_truth(out / "truth", simulated, stretch)
    except OSError as error:
        raise InputError(f"cannot write {error.filename or out}: {error.strerror}") from error


def _check_nothing_is_lost(out: Path) -> None:
    furnace_file = out / "furnace.toml"
    if furnace_file.exists() and furnace_file.read_bytes().startswith(HEADING.encode()):
        return
    for name in ("furnace.toml", "truth", *_FILES):
        if (out / name).exists():
            raise InputError(f"{out / name} is not from a simulation and would be replaced; choose another folder")


def hourly_truth(simulated: SimulatedFurnace, stretch: Stretch) -> tuple[Ints, dict[str, Floats]]:
    """Each hour's end and its mean true values; NaN where a value is undefined for any part of the hour."""
    per_hour = simulated.timeline.per_hour
    means = {name: values.reshape(-1, per_hour).mean(axis=1) for name, values in stretch.truth.items()}
    return stretch.time[per_hour - 1 :: per_hour], means


def hourly_measurements(simulated: SimulatedFurnace, stretch: Stretch) -> dict[str, Floats]:
    """What forecasts are scored against: GUR from a sound analyser, and the mean of each hour's assays as reported."""
    co, co2 = (stretch.healthy[:, NAMES.index(gas)] for gas in ("top_gas_co", "top_gas_co2"))
    gur = (100 * co2 / (co + co2)).reshape(-1, simulated.timeline.per_hour).mean(axis=1)
    column = NAMES.index("phosphorus")
    assays = stretch.readings[stretch.readings.present[:, column]]
    hour = (assays.time - simulated.timeline.start - 1) // HOUR
    totals, counts = (np.bincount(hour, weights, len(gur)) for weights in (assays.values[:, column], None))
    return {"gur": gur, "phosphorus": totals / np.where(counts, counts, np.nan)}


def _write_truth(folder: Path, simulated: SimulatedFurnace, stretch: Stretch) -> None:
    ends, means = hourly_truth(simulated, stretch)
    for name, table in (("hours.csv", means), ("truth.csv", hourly_measurements(simulated, stretch))):
        _write_table(folder / name, {"time": ends}, {tag: values.round(5) for tag, values in table.items()})
    _write_episodes(folder / "events.csv", stretch.time, simulated.upsets.episodes)
    _write_episodes(folder / "faults.csv", stretch.time, simulated.instruments.faults)


def _write_table(path: Path, times: dict[str, Ints], columns: dict[str, Floats]) -> None:
    # msgspec spells floats ten times as fast as the csv module, and no cell here needs quoting.
    numbers = msgspec.json.Encoder().encode_lines(np.column_stack(list(columns.values())).tolist()).decode()
    cells = (line[1:-1] for line in numbers.replace("null", "").splitlines())
    _write_csv(path, [*times, *columns], zip(*map(_stamps, times.values()), cells, strict=True))


def _write_episodes(path: Path, times: Ints, episodes: Iterable[Episode]) -> None:
    rows = (
        (episode.kind, *_stamps(stamps[[0, -1]]), " ".join(episode.tags))
        for episode in episodes
        if len(stamps := times[episode.rows])
    )
    _write_csv(path, ["kind", "first", "last", "tags"], rows)


def _stamps(times: Ints) -> list[str]:
    return list(np.datetime_as_string(times.astype("datetime64[ms]"), "s", "UTC").tolist())


def _write_csv(path: Path, header: list[str], rows: Iterable[Sequence[str]]) -> None:
    path.write_text("".join(",".join(row) + "\n" for row in (header, *rows)), encoding="utf-8")
