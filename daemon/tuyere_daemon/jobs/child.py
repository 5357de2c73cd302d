"""A child process for jobs: it yields the CPU to the daemon, and never outlives it."""

import asyncio
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar, cast

Result = TypeVar("Result")


class JobError(Exception):
    """The job raised, or its process died or ran out of time. The last line says which."""


class Child:
    """A process pool cannot end a job that hangs, so this is one process and a pipe."""

    def __init__(self) -> None:
        self._running: tuple[BaseProcess, Connection] | None = None

    async def run(self, timeout_s: float, work: Callable[..., Result], *arguments: Any) -> Result:
        if not self._running:
            ours, theirs = multiprocessing.Pipe()
            process = multiprocessing.get_context("spawn").Process(target=_serve, args=(theirs,), daemon=True)
            process.start()
            theirs.close()
            self._running = process, ours
        try:
            failure, result = await asyncio.wait_for(
                asyncio.to_thread(_ask, self._running[1], work, arguments), timeout_s
            )
        except TimeoutError:
            failure, result = f"no result after {timeout_s:.0f} s", None
        if failure:
            self.end()
            raise JobError(failure)
        return cast(Result, result)

    def end(self) -> None:
        if self._running:
            self._running[0].kill()
            self._running = None


def _ask(pipe: Connection, work: Callable[..., object], arguments: tuple[Any, ...]) -> tuple[str | None, object]:
    try:
        pipe.send((work, arguments))
        return cast(tuple[str | None, object], pipe.recv())
    except (EOFError, OSError):
        return "its process died; it may have run out of memory", None


def _serve(pipe: Connection) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)  # these reach the whole process group, and the daemon decides
    os.nice(10)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    while True:
        try:
            work, arguments = pipe.recv()
        except (EOFError, OSError):
            return
        outcome: tuple[str | None, object]
        try:
            outcome = (None, work(*arguments))
        except Exception:  # noqa: BLE001 - the daemon reports it
            outcome = (traceback.format_exc().strip(), None)
        pipe.send(outcome)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
