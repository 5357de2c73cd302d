"""The `tuyere` command, run as a user would."""

import json
import os
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager

from prometheus_client.parser import text_string_to_metric_families

from tests.support.waiting import free_port, wait_for

COMMAND = [sys.executable, "-m", "tuyere_daemon"]


def tuyere(*arguments, status=0, env=None, cwd=None, timeout=400):
    command, environment = [*COMMAND, *map(str, arguments)], os.environ | (env or {})
    done = subprocess.run(
        command, capture_output=True, text=True, env=environment, cwd=cwd, stdin=subprocess.DEVNULL, timeout=timeout
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


class Daemon:
    """`tuyere run` in its own process. It can be killed and started again, with the same log and address."""

    def __init__(self, folder, *arguments, env=None):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self._command = [*COMMAND, "run", *map(str, arguments), "--listen", f"127.0.0.1:{port}"]
        self._log, self._environment = folder / f"daemon-{port}.log", os.environ | (env or {})
        self.process = None

    def start(self):
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(self._command, stdout=log, stderr=log, env=self._environment)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(60)

    @contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    @property
    def log(self):
        return self._log.read_text()

    def events(self, name):
        return [entry for entry in map(json.loads, self.log.splitlines()) if entry["event"] == name]

    def get(self, path):
        """The status and text of a page; (None, "") while nothing listens."""
        try:
            with urllib.request.urlopen(self.url + path, timeout=30) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()
        except OSError:
            return None, ""

    def metric(self, name, **labels):
        """The sum of the matching samples, or None if there are none."""
        samples = [
            sample for family in text_string_to_metric_families(self.get("/metrics")[1]) for sample in family.samples
        ]
        found = [sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items()]
        return sum(found) if found else None

    def await_status(self, path, status=200):
        def answers():
            assert self.process.poll() is None, self.log
            return self.get(path)[0] == status

        wait_for(answers, lambda: f"{status} from {path}: {self.get(path)}\n{self.log}")
        return self

    def ready(self):
        return self.await_status("/readyz")

    def __enter__(self):
        return self.start()

    def __exit__(self, error, *_):
        self.kill()
        if error:
            print(self.log)
