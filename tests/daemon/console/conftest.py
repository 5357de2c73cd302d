import pytest

from tests.support.control_room import ControlRoom, serving
from tuyere_daemon.store import open_store


@pytest.fixture(autouse=True)
def _no_token(monkeypatch):
    monkeypatch.delenv("TUYERE_TOKEN", raising=False)
    monkeypatch.delenv("TUYERE_TOKEN_FILE", raising=False)


@pytest.fixture(scope="session")
def room(tmp_path_factory):
    return ControlRoom(open_store(f"sqlite:///{tmp_path_factory.mktemp('room') / 'tuyere.db'}")).add_every_condition()


@pytest.fixture
def url(room):
    with serving(room.context()) as address:
        yield address
