"""Where each furnace stands, and whether its figures are current. The console and the metrics both judge by this."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import msgspec

from tuyere_daemon.store import Store, states
from tuyere_daemon.store.database import wall_time
from tuyere_daemon.store.headlines import Headline, headlines
from tuyere_daemon.store.records import FurnaceState
from tuyere_models.prediction import Estimate, Prediction
from tuyere_plant.clock import HOUR, MINUTE, SECOND, milliseconds
from tuyere_plant.furnace import Furnace

Feed = Literal["live", "behind", "ahead", "stalled", "silent", "waiting"]

CURRENT_FOR = 2 * HOUR
"""An hourly feed may deliver each mean most of an hour late, and still be the best there is."""
_SLACK = 10 * MINUTE


@dataclass(frozen=True)
class Standing:
    furnace: Furnace
    state: FurnaceState
    latest: Headline | None
    """The newest prediction."""
    now: int

    @property
    def feed(self) -> Feed:
        """Furnace time says whether figures are current. Only wall time can tell a replay from a dead link."""
        patience = HOUR + milliseconds(self.furnace.grace) + _SLACK
        if self.state.heard_at is not None and self.now - self.state.heard_at > patience:
            return "silent"
        if self.state.heard_at is None or self.latest is None:
            return "waiting"
        if self.now - self.latest.queued_at > patience:
            return "stalled"
        if self.latest.time - self.now > HOUR:
            return "ahead"
        return "behind" if self.now - self.latest.time > CURRENT_FOR else "live"

    @property
    def expired(self) -> bool:
        return self.feed in ("stalled", "silent", "waiting")

    @property
    def prediction(self) -> Prediction | None:
        return msgspec.json.decode(self.latest.payload, type=Prediction) if self.latest else None

    @property
    def data_age_s(self) -> float | None:
        return self._seconds_since(self.state.newest)

    @property
    def silence_s(self) -> float | None:
        return self._seconds_since(self.state.heard_at)

    def _seconds_since(self, time: int | None) -> float | None:
        return None if time is None else (self.now - time) / SECOND


def standings(store: Store, furnaces: Mapping[str, Furnace]) -> dict[str, Standing]:
    stored, latest, now = states.furnace_states(store), headlines(store, "predictions"), wall_time()
    return {
        name: Standing(furnace, stored.get(name, FurnaceState(name)), latest.get(name), now)
        for name, furnace in furnaces.items()
    }


def estimates(prediction: Prediction) -> dict[str, Estimate]:
    """By the names that `Sensor.quality()` uses."""
    gur = prediction.gur
    phosphorus = {"phosphorus": prediction.phosphorus} if prediction.phosphorus else {}
    return {"gur_1h": gur.one, "gur_2h": gur.two, "gur_3h": gur.three, **phosphorus, **prediction.lab}
