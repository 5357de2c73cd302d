"""The furnace that every timing uses: simulated, hourly, on a seed that nothing was tuned to."""

import json
from functools import cached_property

import numpy as np
import pandas as pd

from benchmarks.speed.peer import Peer
from tests.support.rig import Template
from tuyere_plant.clock import HOUR
from tuyere_plant.native import encode_readings
from tuyere_plant.readings import Readings
from tuyere_simulator.scenario import Scenario

SEED = 80_417
HOURLY = Scenario(samples_per_hour=1)
TRAINING_DAYS, LIVE_DAYS = 180, 3650


class Workload(Template):
    """One message an hour, which also carries the hour's newest assays, so that both sides see the same messages."""

    def __init__(self, folder):
        super().__init__(folder, TRAINING_DAYS, LIVE_DAYS, SEED, HOURLY)
        self.folder = folder
        table = pd.DataFrame(self.live.values).groupby(-(-self.live.arrival // HOUR) * HOUR).last()
        time, values = table.index.to_numpy(copy=True), table.to_numpy(copy=True)
        present = ~np.isnan(values)
        present[:, : len(self.furnace.process_tags)] = True
        self.live = Readings(time, time.copy(), values, present)

    def messages(self, hours):
        return [json.loads(message) for message in encode_readings(self.furnace, self.live[:hours])]

    def table(self, hours):
        names = [tag.name for tag in self.furnace.process_tags]
        return pd.DataFrame(self.live.values[:hours, : len(names)], columns=names).clip(-10, 1e5)

    @cached_property
    def peer(self):
        return Peer(self.table(24 * TRAINING_DAYS))
