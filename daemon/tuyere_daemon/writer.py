"""The one thread in which the daemon runs sensors and writes to the store, so that the event loop stays responsive."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from sqlalchemy.exc import InterfaceError, InternalError, OperationalError

from tuyere_daemon.health import Health
from tuyere_daemon.store.database import describe_failure

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
RETRY_S = 1.0


class Writer:
    def __init__(self, health: Health, name: str = "store") -> None:
        self._health, self._name = health, name
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=name)
        self._retrying = 0

    async def __call__(
        self, work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        """Waits out a database that is down or full: the work is tried again until it goes through."""
        failed = False
        try:
            while True:
                try:
                    return await asyncio.wrap_future(self._thread.submit(work, *args, **kwargs))
                except (OperationalError, InterfaceError, InternalError) as error:
                    self._retrying += not failed
                    failed = True
                    self._health.failed(self._name, describe_failure(error))
                    await asyncio.sleep(RETRY_S)
        finally:
            # On a full disk reads still succeed, so only the work that failed can end the trouble.
            self._retrying -= failed
            if failed and not self._retrying:
                self._health.recovered(self._name)
