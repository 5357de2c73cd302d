import json

import pytest

from tests.support.control_room import fetch, serving
from tuyere_daemon import web
from tuyere_daemon.console.access import is_loopback
from tuyere_plant.errors import InputError

TOKEN = "correct-horse-battery-staple"
GUARDED = ["/", "/metrics", "/api/furnaces", "/api/furnaces/running/predictions.csv", "/plotly.js"]


@pytest.mark.parametrize("host", ["0.0.0.0", "[::]", "192.0.2.7", "plant.example", "localhost.example"])
def test_other_addresses_count_as_beyond_loopback(host):
    assert not is_loopback(host)


def test_beyond_loopback_without_a_token_only_the_probes_answer(room, monkeypatch):
    monkeypatch.setattr(web, "is_loopback", lambda _: False)  # the test itself stays on loopback
    with serving(room.context()) as url:
        for status, text in (fetch(url + path) for path in GUARDED):
            assert status == 403
            assert "set TUYERE_TOKEN" in json.loads(text)["error"]
        assert fetch(f"{url}/healthz") == fetch(f"{url}/readyz") == (200, "ok\n")


def test_without_a_token_a_foreign_host_name_is_refused(url):
    assert {fetch(url + path, Host="plant.example:9410")[0] for path in GUARDED} == {403}
    assert {fetch(f"{url}/api/furnaces", Host=host)[0] for host in ("localhost:1", "[::1]:9410", "127.0.0.1")} == {200}


def test_with_a_token_everything_but_the_probes_needs_it(room, monkeypatch, tmp_path):
    (tmp_path / "token").write_text(f"{TOKEN}\r\n", encoding="utf-8-sig")
    monkeypatch.setenv("TUYERE_TOKEN_FILE", str(tmp_path / "token"))
    with serving(room.context()) as url:
        for header in ("", "Bearer ", f"Bearer {TOKEN}x", "Bearer é", f"Basic {TOKEN}"):
            assert {fetch(url + path, Authorization=header)[0] for path in GUARDED} == {401}
        answers = [fetch(url + path, Authorization=f"Bearer {TOKEN}", Host="plant.example") for path in GUARDED]
    assert {status for status, _ in answers} == {200}
    assert not any(TOKEN in text for _, text in answers)


def test_a_failing_probe_gives_its_reason_only_with_the_token(room, monkeypatch):
    monkeypatch.setenv("TUYERE_TOKEN", TOKEN)
    context = room.context()
    context.health.failed("kafka", "cannot reach broker-7")
    with serving(context) as url:
        assert fetch(f"{url}/readyz") == (503, "failing\n")
        assert fetch(f"{url}/readyz", Authorization=f"Bearer {TOKEN}") == (503, "kafka: cannot reach broker-7\n")


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [
        ("TUYERE_TOKEN", "short", "at least 16"),
        ("TUYERE_TOKEN_FILE", "empty", "at least 16"),
        ("TUYERE_TOKEN_FILE", "absent", "cannot read"),
    ],
)
def test_a_weak_or_unreadable_token_stops_the_start(monkeypatch, tmp_path, variable, value, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").touch()
    monkeypatch.setenv(variable, value)
    with pytest.raises(InputError, match=words):
        web.read_token()
