"""Polling and ports."""

import socket
import time


def wait_for(condition, what, timeout=120, every=0.1):
    """The first true result of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"no {what() if callable(what) else what} after {timeout} s")
        time.sleep(every)
    return result


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
