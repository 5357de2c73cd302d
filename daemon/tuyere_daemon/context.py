"""What the daemon's parts share."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field

from tuyere_daemon.health import Health
from tuyere_daemon.kafka.cluster import Cluster
from tuyere_daemon.sensors import Sensors
from tuyere_daemon.store import Store
from tuyere_daemon.store.records import FurnaceState
from tuyere_daemon.writer import Writer
from tuyere_plant.furnace import Furnace


@dataclass(frozen=True)
class Context:
    furnaces: Mapping[str, Furnace]
    cluster: Cluster
    store: Store
    sensors: Sensors
    health: Health
    write: Writer
    partitions: set[int] = field(default_factory=set)
    """Those of the readings topic that this worker holds."""
    outbox_filled: asyncio.Event = field(default_factory=asyncio.Event)
    advice_due: asyncio.Event = field(default_factory=asyncio.Event)

    def holds(self, state: FurnaceState) -> bool:
        """Whether this worker looks after the furnace. Until a furnace's first message, partition 0 does."""
        return state.id in self.furnaces and (state.partition or 0) in self.partitions


async def pause(event: asyncio.Event, seconds: float) -> None:
    """Sleeps until the event is set or the time is up, and clears it."""
    try:
        async with asyncio.timeout(seconds):
            await event.wait()
    except TimeoutError:
        pass
    event.clear()
