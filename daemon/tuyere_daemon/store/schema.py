"""The tables as this release uses them. A change here needs a migration. Times are milliseconds since 1970."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, LargeBinary, MetaData, Table, Text, text

REVISION = "0001"
metadata = MetaData()

furnaces = Table(
    "furnaces",
    metadata,
    Column("id", Text, primary_key=True),
    Column("version", BigInteger, nullable=False),
    Column("readings_seq", BigInteger, nullable=False),
    Column("arrival", BigInteger),
    Column("newest", BigInteger),
    Column("last_hour", BigInteger),
    Column("model_id", Text),
    Column("pinned", Boolean, nullable=False),
    Column("retrain_from", BigInteger),
    Column("partition", Integer),
    Column("heard_at", BigInteger),
    Column("close_after", BigInteger),
)

snapshots = Table(
    "snapshots",
    metadata,
    Column("furnace", Text, primary_key=True),
    Column("readings_seq", BigInteger, nullable=False),
    Column("model_id", Text),
    Column("sensor", LargeBinary, nullable=False),
)

latest = Table(
    "latest",
    metadata,
    Column("furnace", Text, primary_key=True),
    Column("report", LargeBinary, nullable=False),
    Column("hour", LargeBinary, nullable=False),
)

offsets = Table(
    "offsets",
    metadata,
    Column("topic", Text, primary_key=True),
    Column("partition", Integer, primary_key=True, autoincrement=False),
    Column("next_offset", BigInteger, nullable=False),
    Column("anchor_offset", BigInteger, nullable=False),
    Column("anchor_checksum", BigInteger, nullable=False),
)

readings = Table(
    "readings",
    metadata,
    Column("furnace", Text, primary_key=True),
    Column("seq", BigInteger, primary_key=True, autoincrement=False),
    Column("first_time", BigInteger, nullable=False),
    Column("last_time", BigInteger, nullable=False),
    Column("has_analyses", Boolean, nullable=False),
    Column("payload", LargeBinary, nullable=False),
    Index("readings_by_time", "furnace", "has_analyses", "last_time", "first_time"),
)

hours = Table(
    "hours",
    metadata,
    Column("furnace", Text, primary_key=True),
    Column("last_time", BigInteger, primary_key=True, autoincrement=False),
    Column("first_time", BigInteger, nullable=False),
    Column("payload", LargeBinary, nullable=False),
    Index("hours_by_time", "furnace", "last_time", "first_time"),
)

messages = Table(
    "messages",
    metadata,
    Column("seq", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("kind", Text, nullable=False),
    Column("furnace", Text),
    Column("time", BigInteger, nullable=False),
    Column("sender", Text),
    Column("queued_at", BigInteger, nullable=False),
    Column("payload", LargeBinary, nullable=False),
    Index("messages_by_time", "kind", "furnace", "time"),
    Index(
        "messages_unsent", "seq", sqlite_where=text("sender IS NOT NULL"), postgresql_where=text("sender IS NOT NULL")
    ),
)

models = Table(
    "models",
    metadata,
    Column("furnace", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("last_hour", BigInteger, nullable=False),
    Column("note", Text, nullable=False),
    Column("card", LargeBinary, nullable=False),
    Column("file", LargeBinary, nullable=False),
)

promotions = Table(
    "promotions",
    metadata,
    Column("furnace", Text, primary_key=True),
    Column("version", BigInteger, primary_key=True, autoincrement=False),
    Column("model_id", Text, nullable=False),
    Column("first_hour", BigInteger),
    Column("reason", Text, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    Column("furnace", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("time", BigInteger, primary_key=True, autoincrement=False),
    Column("model_id", Text),
    Column("readings_seq", BigInteger, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("not_before", BigInteger, nullable=False),
    Column("error", Text),
    Column("hour", LargeBinary),
)
