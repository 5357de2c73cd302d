import json

import pytest
from click.testing import CliRunner

from tuyere_daemon.cli import tuyere
from tuyere_plant.errors import InputError


@pytest.fixture
def run(template, tmp_path):
    def invoke(command, *arguments, text=template.text):
        (tmp_path / "furnace.toml").write_text(text)
        arguments = [command, str(tmp_path / "furnace.toml"), *arguments, "--store", str(template.store.engine.url)]
        return CliRunner().invoke(tuyere, arguments, catch_exceptions=False)

    return invoke


def test_recommend_answers_for_the_latest_stored_hour_and_warns_that_it_is_old(run, template):
    message, shown = json.loads(run("recommend", "--json").stdout), run("recommend")
    assert message["model"] == template.model.id
    assert message["front"]
    assert message["reason"] in shown.stdout
    assert "hours old" in shown.stderr


def test_what_if_shows_the_proposal_and_the_limits_that_it_breaks(run):
    assert json.loads(run("what-if", "coal_rate=60", "--json").stdout)["settings"]["coal_rate"]["advised"] == 60
    assert "Coal rate: plant limits" in run("what-if", "coal_rate=60").stdout


@pytest.mark.parametrize(
    ("settings", "message"),
    [(["46"], "TAG=VALUE"), (["coal_rate=4,6"], "TAG=VALUE"), (["coal_rate=46", "coal_rate=47"], "given twice")],
)
def test_what_if_refuses_malformed_settings(run, settings, message):
    with pytest.raises(InputError, match=message):
        run("what-if", *settings)


def test_a_furnace_that_the_store_does_not_hold_is_refused(run, template):
    with pytest.raises(InputError, match="tuyere train"):
        run("recommend", text=template.text.replace(f'id = "{template.furnace.id}"', 'id = "other"', 1))
