import subprocess
import sys

import pytest

from tests.support.daemon import tuyere
from tests.support.furnaces import SMALL
from tests.support.waiting import free_port


def modules_after(code):
    program = f"import sys\n{code}\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()[-1].split())


def test_help_imports_nothing_heavy():
    loaded = modules_after("from tuyere_daemon.cli import tuyere\ntuyere(['--help'], standalone_mode=False)")
    assert "tuyere_daemon.commands.run" in loaded
    assert not loaded & {"numpy", "sqlalchemy", "aiokafka", "rich"}


def test_the_daemon_imports_no_training_library():
    assert not modules_after("import tuyere_daemon.service") & {"torch", "pandas", "sklearn", "matplotlib"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", "f.toml", "f.toml"], 'also has id "bf1"'),
        (["run", "f.toml", "--brokers", "kafka"], "HOST:PORT"),
        (["run", "f.toml", "--sasl-username", "plant"], "SASL needs"),
        (["train", "f.toml", "f.csv", "--until", "1/5/24"], "is not a date"),
        (["train", "f.toml", "f.csv"], "needs at least"),
        (["models", "f.toml"], "there is no store"),
        (["backup", "f.csv"], "never overwrites"),
        (["simulate", "--out", "f.csv/below"], "f.csv"),
        (["replay", "f.toml", "f.csv", "--brokers", f"127.0.0.1:{free_port()}"], "cannot reach Kafka"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else value,
)
def test_bad_input_gives_one_message_and_status_2(tmp_path, arguments, words):
    (tmp_path / "f.toml").write_text(SMALL)
    (tmp_path / "f.csv").write_text("time,BV,BP,CO,CO2,H2,P\n2024-05-01 01:00,300000,380,23,21,3,0.14\n")
    assert words in tuyere(*arguments, status=2, cwd=tmp_path).stderr.splitlines()[-1]
