"""Timings that need no broker. Each yields rows of (work, Tuyere, peer, note)."""

import multiprocessing
import statistics
import time
from importlib.util import find_spec

import msgspec
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.speed.peer import with_gur
from benchmarks.speed.workload import HOURLY, SEED
from tests.support.daemon import tuyere
from tuyere_daemon.sensors import load_sensor
from tuyere_models.papers.gur import grid_search
from tuyere_simulator.export import write_stretch
from tuyere_simulator.furnace import SimulatedFurnace

YEAR = 8760
PEER_HOURS = 1000
"""The peer's cost for an hour is constant, so longer runs are scaled from this many."""


def seconds(work, *arguments, clock=time.perf_counter):
    started = clock()
    work(*arguments)
    return clock() - started


def _peer_hour(load, clock):
    import torch

    torch.set_num_threads(1)
    window, peer, messages = [], load.peer, load.messages(PEER_HOURS)
    return seconds(lambda: [peer.step(window, message) for message in messages], clock=clock) / PEER_HOURS


def _published(sensor, readings):
    return [msgspec.json.encode(prediction) for prediction in sensor.feed(readings).predictions]


def live_hour(load):
    sensor = load_sensor(load.store, load.furnace).sensor
    _published(sensor, load.live[:1])
    with threadpool_limits(1):
        rows = [load.live[row : row + 1] for row in range(1, PEER_HOURS + 1)]
        ours = seconds(lambda: [_published(sensor, row) for row in rows], clock=time.process_time) / PEER_HOURS
        peer = _peer_hour(load, time.process_time)
    yield "One live hour, CPU", f"{ours * 1e3:.2f} ms", f"{peer * 1e3:.2f} ms", f"{peer / ours:.1f}x"
    if find_spec("chronos"):
        from chronos import Chronos2Pipeline

        pipeline = Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")
        context = [with_gur(load.table(336)).gur.to_numpy(np.float32)]
        peer = statistics.median(
            seconds(pipeline.predict_quantiles, context, 3, clock=time.process_time) for _ in range(15)
        )
        yield "The same, beside Chronos-2", f"{ours * 1e3:.2f} ms", f"{peer * 1e3:.0f} ms", f"{peer / ours:.0f}x"


def years(load):
    peer_hour = _peer_hour(load, time.perf_counter)
    for count in (1, 10):
        readings = load.live[: count * YEAR]
        ours, peer = (
            seconds(_published, load_sensor(load.store, load.furnace).sensor, readings),
            peer_hour * len(readings),
        )
        yield f"{count} year(s) through the sensor", f"{ours:.2f} s", f"{peer:.0f} s", f"{peer / ours:.0f}x"


def _search_three_horizons(x):
    for ahead in (1, 2, 3):
        grid_search(x[:-ahead], x[ahead:, -1])


def train(load):
    for days in (146, 1461):
        folder = load.folder / f"train-{days}"
        simulated = SimulatedFurnace(days, SEED + days, HOURLY)
        write_stretch(folder, simulated, simulated.run(24 * days))
        files = [folder / "furnace.toml", *folder.glob("*.csv")]
        ours = seconds(tuyere, "train", *files, "--store", f"sqlite:///{folder / 'tuyere.db'}")
        table = with_gur(load.table(24 * days)).interpolate(limit_direction="both").to_numpy()
        search = multiprocessing.get_context("spawn").Process(target=_search_three_horizons, args=(table,))
        search.start()
        peer = seconds(search.join, 6 * ours)
        over = "over " if search.is_alive() else ""
        search.kill()
        yield f"`train` on {days} days", f"{ours:.1f} s", f"{over}{peer:.0f} s", f"{over}{peer / ours:.1f}x"


def commands(load):
    yield "`--help`", f"{statistics.median(seconds(tuyere, '--help') for _ in range(7)):.2f} s", "", ""
    for days in (365, 1825):
        took = seconds(tuyere, "simulate", "--out", load.folder / f"simulate-{days}", "--days", days, "--seed", SEED)
        yield f"`simulate`, {days} days", f"{took:.1f} s", "", ""
