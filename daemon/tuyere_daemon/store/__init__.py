"""The SQL store: offsets, readings in arrival order, sensor state, jobs, models and outgoing messages."""

from tuyere_daemon.store.database import Store, open_store

__all__ = ["Store", "open_store"]
