"""A child process for jobs: it yields the CPU to the daemon, and never outlives it."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")


class Child:
    def __init__(self) -> None:
        self._running: tuple[ProcessPoolExecutor, int] | None = None

    async def run(self, timeout_s: float, work: Callable[..., Result], *arguments: Any) -> Result:
        """Any failure ends the child, and the next job gets a new one."""
        try:
            if not self._running:
                pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=_settle_in)
                self._running = pool, await asyncio.wrap_future(pool.submit(os.getpid))
            return await asyncio.wait_for(asyncio.wrap_future(self._running[0].submit(work, *arguments)), timeout_s)
        except BaseException:
            self.end()
            raise

    def end(self) -> None:
        if self._running:
            pool, pid = self._running
            self._running = None
            with suppress(ProcessLookupError):
                if any(child.pid == pid for child in multiprocessing.active_children()):
                    os.kill(pid, signal.SIGTERM)
            pool.shutdown(wait=False, cancel_futures=True)


def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the daemon decides
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
