import json

import pytest
from click.testing import CliRunner

from tuyere_daemon.cli import tuyere
from tuyere_plant.errors import InputError
from tuyere_simulator.export import write_simulation


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulation")
    write_simulation(folder, days=13, seed=0)
    return [folder / "furnace.toml", *folder.glob("*.csv")]


def run(files, *options):
    arguments = ["backtest", *files, "--from", "2020-01-11", *options]
    return CliRunner().invoke(tuyere, list(map(str, arguments)), catch_exceptions=False)


def test_it_writes_a_prediction_an_hour_and_advice_a_night_and_prints_scores(files, tmp_path):
    result = run(files, "--predictions", tmp_path / "p.jsonl", "--recommendations", tmp_path / "r.jsonl")
    predictions, nights = ([json.loads(line) for line in (tmp_path / f"{name}.jsonl").open()] for name in "pr")
    assert len({each["id"] for each in predictions}) == len(predictions) >= 72
    assert [each["time"][:10] for each in nights] == ["2020-01-11", "2020-01-12", "2020-01-13"]
    assert all(word in result.output for word in ("gur_3h", "phosphorus", "persistence", "Coverage"))


def test_an_output_that_cannot_be_written_is_refused_before_the_work(files, tmp_path):
    with pytest.raises(InputError, match="there is no folder"):
        run(files, "--predictions", tmp_path / "absent" / "p.jsonl")
    with pytest.raises(InputError, match="one of the inputs"):
        run(files, "--report", files[1])
    with pytest.raises(InputError, match="two outputs"):
        run(files, "--predictions", tmp_path / "x", "--recommendations", tmp_path / "x")
