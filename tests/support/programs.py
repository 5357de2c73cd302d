"""Programs from outside Python that tests run."""

import shutil
import subprocess
from contextlib import contextmanager

from tests.support.services import missing


def program(name):
    return shutil.which(name) or missing(f"{name} on PATH")


def promtool(*arguments, text=None):
    done = subprocess.run([program("promtool"), *map(str, arguments)], input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@contextmanager
def running(command, log):
    """Yields a function that gives the output so far, and fails if the program has ended."""
    with log.open("wb") as file:
        process = subprocess.Popen(list(map(str, command)), stdin=subprocess.DEVNULL, stdout=file, stderr=file)

    def output():
        assert process.poll() is None, log.read_text()
        return log.read_text()

    try:
        yield output
    finally:
        process.terminate()
        process.wait()
