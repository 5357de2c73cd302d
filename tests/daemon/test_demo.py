import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_built_wheel_runs_the_demo_from_an_empty_folder(tmp_path):
    uv = [sys.executable, "-m", "uv"]
    subprocess.run([*uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    installed, empty = tmp_path / "installed", tmp_path / "empty"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(installed)
    empty.mkdir()
    command = [sys.executable, "-m", "tuyere_daemon", "demo", "--hours", "26", "--pace", "0"]
    environment = os.environ | {"PYTHONPATH": str(installed)}
    done = subprocess.run(command, cwd=empty, env=environment, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert (done.returncode, done.stderr) == (0, "")
    assert re.search(r"Console +http://127\.0\.0\.1:\d+", done.stdout)
    assert re.search(r"kcat -C -b 127\.0\.0\.1:\d+ -t tuyere\.predictions", done.stdout)
    assert done.stdout.count("GUR") >= 26
    assert re.search(r"(?i)\b(hold|move)\b", done.stdout)
    assert list(installed.rglob("*.nbi")), "the wheel's code ran, not the checkout's"
    assert not list(empty.iterdir())
