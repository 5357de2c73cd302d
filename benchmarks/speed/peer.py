"""What a user would otherwise write: Quix Streams, a pandas rolling window, three SVRs, and SERCAM in PyTorch.

`python -m benchmarks.speed.peer quix|faust BROKERS PREFIX FOLDER` runs it, or a pass-through Faust agent.
"""

import sys
from itertools import pairwise
from pathlib import Path

import joblib
import numpy as np
import pandas as pd

WINDOW = 48
CONTROLS, DETECTIONS, COMPONENTS, SAMPLES = 6, 4, 2, 50


class Peer:
    """The SVRs are fitted, since their cost depends on it. SERCAM's does not, so its weights stay as initialised."""

    def __init__(self, hourly: pd.DataFrame):
        from sklearn.svm import SVR

        hourly = with_gur(hourly).interpolate(limit_direction="both")
        self.columns, self.mean, self.spread = list(hourly), hourly.mean().to_numpy(), hourly.std().to_numpy() + 1e-9
        x = (hourly.to_numpy() - self.mean) / self.spread
        self.svrs = [SVR(C=10, gamma=0.01).fit(x[:-ahead], x[ahead:, -1]) for ahead in (1, 2, 3)]
        self.mixture = _network(CONTROLS, 128, 32, COMPONENTS * (1 + 2 * DETECTIONS))
        self.encoder = _network(CONTROLS, 64, 128, 64, 5)
        self.dense = _network(CONTROLS + 5 + DETECTIONS, 64, 128, 64, 1)

    def step(self, window: list[dict], reading: dict) -> dict:
        """Appends to `window`, which the caller keeps."""
        window[:] = [*window[1 - WINDOW :], reading["values"]]
        frame = with_gur(pd.DataFrame(window, columns=self.columns[:-1], dtype=float))
        cleaned = frame.mask((frame - frame.mean()).abs() > 3 * frame.std()).interpolate(limit_direction="both")
        x = np.nan_to_num((cleaned.to_numpy()[-1:] - self.mean) / self.spread)
        gur = [float(svr.predict(x)[0] * self.spread[-1] + self.mean[-1]) for svr in self.svrs]
        return {"furnace": reading["furnace"], "time": reading["time"], "gur": gur, "phosphorus": self._sercam(x)}

    def _sercam(self, x):
        import torch

        with torch.inference_mode():
            controls = torch.as_tensor(x[:, :CONTROLS], dtype=torch.float32)
            logits, rest = self.mixture(controls)[0].split([COMPONENTS, 2 * COMPONENTS * DETECTIONS])
            centre, log_spread = rest.reshape(2, COMPONENTS, DETECTIONS)[
                :, torch.multinomial(logits.softmax(0), SAMPLES, True)
            ]
            drawn = centre + log_spread.exp() * torch.randn(SAMPLES, DETECTIONS)
            known = torch.cat([controls, self.encoder(controls)], 1).expand(SAMPLES, -1)
            estimates = self.dense(torch.cat([known, drawn], 1))
            return [float(estimates.mean()), float(estimates.std())]


def with_gur(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(gur=100 * frame.top_gas_co2 / (frame.top_gas_co + frame.top_gas_co2))


def _network(*widths):
    from torch import nn

    layers = [part for pair in pairwise(widths) for part in (nn.Linear(*pair), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


def run_quix(brokers: str, prefix: str, folder: Path) -> None:
    import torch
    from quixstreams import Application

    torch.set_num_threads(1)
    peer = joblib.load(folder / "peer.joblib")

    def predict(reading, state):
        window = state.get("window", [])
        prediction = peer.step(window, reading)
        state.set("window", window)
        return prediction

    app = Application(
        brokers, consumer_group=prefix, auto_offset_reset="earliest", state_dir=folder / "state", loglevel="ERROR"
    )
    stream = app.dataframe(app.topic(f"{prefix}.readings")).apply(predict, stateful=True)
    stream.to_topic(app.topic(f"{prefix}.predictions"))
    app.run()


def run_faust(brokers: str, prefix: str, folder: Path) -> None:
    import asyncio

    import faust

    async def serve():
        options = {"web_enabled": False, "topic_allow_declare": False, "topic_disable_leader": True}
        app = faust.App(prefix, broker=f"kafka://{brokers}", datadir=folder, value_serializer="raw", **options)
        output = app.topic(f"{prefix}.predictions")

        @app.agent(app.topic(f"{prefix}.readings"))
        async def pass_through(stream):
            async for payload in stream:
                await output.send(value=payload)

        await app.start()
        await app.wait_until_stopped()

    asyncio.run(serve())


if __name__ == "__main__":
    {"quix": run_quix, "faust": run_faust}[sys.argv[1]](sys.argv[2], sys.argv[3], Path(sys.argv[4]))
