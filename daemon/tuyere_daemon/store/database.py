"""Opens the store, and brings its tables up to this release."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, inspect, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError

from tuyere_daemon.store.schema import REVISION
from tuyere_plant.errors import InputError

_MIGRATION_LOCK = 0x747579657265
_CONNECT_ARGUMENTS: dict[str, dict[str, Any]] = {
    "sqlite": {"timeout": 60},
    # Without these, a dead server or a frozen worker's open transaction would block for hours.
    "postgresql": {
        "connect_timeout": 10,
        "tcp_user_timeout": 30_000,
        "keepalives_idle": 15,
        "options": "-c idle_in_transaction_session_timeout=20000",
    },
}


class ConflictError(Exception):
    """Another writer got there first. Nothing was saved: reload, and try again."""


@dataclass(frozen=True)
class Store:
    engine: Engine
    writer: str = field(default_factory=lambda: uuid4().hex[:12])
    """Marks the outgoing messages that this process queued."""

    @property
    def url(self) -> str:
        """With its password: for handing to a child process, never for display."""
        return self.engine.url.render_as_string(hide_password=False)

    @property
    def name(self) -> str:
        return _display(self.engine.url)

    @property
    def is_shared(self) -> bool:
        return self.engine.dialect.name == "postgresql"

    def insert(self, table: Table) -> postgresql.Insert | sqlite.Insert:
        """An INSERT that offers ON CONFLICT."""
        return postgresql.insert(table) if self.is_shared else sqlite.insert(table)

    @contextmanager
    def sole_daemon(self) -> Iterator[None]:
        """Refuses a second daemon on one SQLite file. The system frees the lock however the process ends."""
        if self.is_shared:
            yield
            return
        try:
            lock = FileLock(f"{Path(self.name).resolve()}.lock").acquire(blocking=False)
        except Timeout:
            raise InputError(f"another daemon is using {self.name}; several workers need PostgreSQL") from None
        with lock:
            yield


def wall_time() -> int:
    return time.time_ns() // 1_000_000


def describe_failure(error: DBAPIError) -> str:
    """The driver's own words, without the statement and its parameters."""
    return " ".join(str(error.orig).split())[:300]


def open_store(address: str, *, create: bool = True) -> Store:
    url = _parse(address)
    backend = url.get_backend_name()
    if backend == "sqlite" and not create and not Path(_display(url)).exists():
        raise InputError(f"there is no store at {_display(url)}; check --store, or run `tuyere train` first")
    engine = create_engine(url, connect_args=_CONNECT_ARGUMENTS[backend], pool_pre_ping=backend == "postgresql")
    if backend == "sqlite":
        event.listen(engine, "connect", _tune_sqlite)
    try:
        with engine.connect() as connection:
            current = _revision(connection) == REVISION
        if not current:
            _migrate(engine)
    except DBAPIError as error:
        raise InputError(f"cannot open the store {_display(url)}: {describe_failure(error)}") from None
    return Store(engine)


def _parse(address: str) -> URL:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url and url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url and url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise InputError("--store must be sqlite:///FILE or postgresql://USER@HOST/DATABASE")


def _display(url: URL) -> str:
    if url.get_backend_name() == "sqlite":
        return url.database or ""
    return f"postgresql://{url.host or ''}{f':{url.port}' if url.port else ''}/{url.database or ''}"


def _tune_sqlite(connection: Any, _: object) -> None:
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=FULL")  # what was published must outlive a power cut


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.execute(text("SELECT version_num FROM alembic_version")).scalar()


def _migrate(engine: Engine) -> None:
    """In one transaction and under a lock, so that neither a crash nor a second worker leaves half the tables."""
    from alembic import command, config

    with engine.begin() as connection:
        is_sqlite = engine.dialect.name == "sqlite"
        connection.exec_driver_sql(
            "BEGIN IMMEDIATE" if is_sqlite else f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"
        )
        if (found := _revision(connection)) and found > REVISION:
            raise InputError(
                f"the store {_display(engine.url)} is from a newer release (format {found}; this one reads up to "
                f"{REVISION}); upgrade Tuyere, or restore a backup"
            )
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        command.upgrade(settings, "head")
