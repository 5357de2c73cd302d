import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from tuyere_daemon.store import open_store, schema
from tuyere_plant.errors import InputError


def test_the_migrations_give_the_tables_that_the_code_uses(store_url):
    with open_store(store_url).engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []


def test_a_store_from_a_newer_release_is_refused(store_url):
    with open_store(store_url).engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9000'"))
    with pytest.raises(InputError, match="from a newer release"):
        open_store(store_url)


@pytest.mark.parametrize(
    "address", ["tuyere.db", "mysql://host/db", "sqlite://", "postgresql://u:hunter2@host:port/db"]
)
def test_a_wrong_address_is_explained_without_its_password(address):
    with pytest.raises(InputError, match=r"^--store must be sqlite:///FILE or postgresql://USER@HOST/DATABASE$"):
        open_store(address)


def test_a_failed_connection_keeps_its_password_secret(postgres):
    address = postgres.new_database().replace("tuyere@", "tuyere:hunter2@") + "_missing"
    with pytest.raises(InputError, match="does not exist") as refusal:
        open_store(address)
    assert "hunter2" not in str(refusal.value)


def test_another_kind_of_file_is_left_alone(tmp_path):
    (file := tmp_path / "history.csv").write_text("time,CO\n" * 100)
    with pytest.raises(InputError, match="not a database"):
        open_store(f"sqlite:///{file}")
    assert file.read_text() == "time,CO\n" * 100
