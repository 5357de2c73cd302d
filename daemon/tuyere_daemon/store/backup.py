"""Copies one store into an empty one, as of a single moment, while the daemon goes on writing."""

from sqlalchemy import select

from tuyere_daemon.store import schema
from tuyere_daemon.store.database import Store
from tuyere_plant.errors import InputError

ROWS_AT_ONCE = 200


def copy_store(source: Store, target: Store) -> None:
    with source.engine.connect() as reader, target.engine.begin() as writer:
        if writer.scalar(select(schema.furnaces.c.id).limit(1)) is not None:
            raise InputError(f"{target.name} already holds furnaces; restore into a new, empty store")
        if source.is_shared:
            reader.execution_options(isolation_level="REPEATABLE READ")
        else:
            reader.exec_driver_sql("BEGIN")  # the driver would take a new snapshot for each SELECT
        for table in schema.metadata.sorted_tables:
            # The target numbers the messages itself, which keeps PostgreSQL's sequence right.
            columns = [column for column in table.c if column is not schema.messages.c.seq]
            query = select(*columns).order_by(*table.primary_key).execution_options(yield_per=ROWS_AT_ONCE)
            for rows in reader.execute(query).mappings().partitions():
                writer.execute(table.insert(), [dict(row) for row in rows])
