"""Runs the commands of docs/tutorial.md as they are written, then repairs the furnace file and carries on."""

import json
import re
import shlex
from pathlib import Path

import pytest

from tests.support.daemon import Daemon, tuyere
from tests.support.topics import await_messages, produce

TUTORIAL = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text(encoding="utf-8")


def run(line, folder):
    """Expands patterns as a shell would."""
    words = shlex.split(line)[1:]
    return tuyere(
        *(name for word in words for name in (sorted(folder.glob(word)) if "*" in word else [word])), cwd=folder
    )


@pytest.mark.timeout(900)
def test_the_tutorial_leads_from_an_export_to_live_predictions_and_a_repair_carries_on(tmp_path, brokers, prefix):
    *offline, live = re.findall(r"```sh\n(.*?)\n```", TUTORIAL, re.DOTALL)
    printed = [run(line, tmp_path).stdout for line in offline]
    assert "Warning" not in printed[2]
    assert "persistence" in printed[3].lower()
    assert all((tmp_path / page).stat().st_size for page in ("inspect.html", "backtest.html"))

    reading, furnace = json.loads(re.search(r"```json\n(.*?)```", TUTORIAL, re.DOTALL)[1]), tmp_path / live.split()[-1]
    env = {"TUYERE_BROKERS": brokers, "TUYERE_TOPIC_PREFIX": prefix, "TUYERE_STORE": f"sqlite:///{tmp_path}/tuyere.db"}

    def prediction_for(*hours):
        with Daemon(tmp_path, furnace, env=env) as daemon:
            daemon.ready()
            times = [reading["time"].replace("T02", f"T{hour:02}") for hour in hours]
            produce(brokers, f"{prefix}.readings", [reading | {"time": time} for time in times], key="bf1")
            found = []
            while not (wanted := [message for message in found if message["time"] == times[0]]):
                found = await_messages(brokers, f"{prefix}.predictions", len(found) + 1)
            assert daemon.stop() == 0
        return wanted[0]

    before = prediction_for(2, 3)
    text = furnace.read_text().replace('"top_pressure", unit = "kPa"', '"top_pressure", unit = "mbar", scale = 10')
    furnace.write_text(text + 'steam = { role = "detection" }\n')
    run(offline[-1], tmp_path)
    after = prediction_for(4, 5)
    assert before["model"] != after["model"]
    assert all(message["gur"]["1h"]["value"] for message in (before, after))
