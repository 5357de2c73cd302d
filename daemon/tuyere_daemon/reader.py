"""Reads the store for pages and scrapes, so that a slow or dead database holds up neither them nor the sensors."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from sqlalchemy.exc import SQLAlchemyError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class StoreUnavailableError(Exception):
    pass


class Reader:
    """It has threads of its own: reads that hang must not fill the event loop's pool, which also resolves names."""

    def __init__(self, threads: int, timeout_s: float) -> None:
        self._threads, self._timeout_s = ThreadPoolExecutor(threads, thread_name_prefix="reader"), timeout_s

    async def __call__(
        self, work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Result:
        try:
            async with asyncio.timeout(self._timeout_s):
                return await asyncio.wrap_future(self._threads.submit(work, *args, **kwargs))
        except (SQLAlchemyError, TimeoutError) as error:
            raise StoreUnavailableError("the store does not answer") from error
