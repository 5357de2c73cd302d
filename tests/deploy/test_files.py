"""What can be checked without a validator from elsewhere. deploy/check.sh runs those."""

import json
import re
import stat
import subprocess
from pathlib import Path
from shutil import copy

import yaml

from deploy.grafana.build import FOLDER, dashboards
from tests.support.programs import promtool
from tuyere_daemon.schemas import documents
from tuyere_plant.furnace_file import load_furnace

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"


def read_yaml(path):
    return yaml.safe_load((DEPLOY / path).read_text(encoding="utf-8"))


def test_the_alert_rules_pass_their_cases():
    assert "SUCCESS" in promtool("test", "rules", DEPLOY / "prometheus" / "alerts.test.yml")


def test_every_alert_has_a_case_that_fires_and_its_runbook_line_in_the_manual():
    rules = [rule for group in read_yaml("prometheus/alerts.yml")["groups"] for rule in group["rules"]]
    cases = [case for test in read_yaml("prometheus/alerts.test.yml")["tests"] for case in test["alert_rule_test"]]
    assert {rule["alert"] for rule in rules} == {case["alertname"] for case in cases if case.get("exp_alerts")}
    manual = (ROOT / "docs" / "monitoring.md").read_text(encoding="utf-8")
    for rule in rules:
        assert re.search(f"`{rule['alert']}`.*{re.escape(rule['annotations']['runbook'])}", manual), rule["alert"]


def test_the_committed_dashboards_are_what_the_sdk_builds():
    committed = {path.name: json.loads(path.read_bytes()) for path in FOLDER.iterdir()}
    built = {name: json.loads(text) for name, text in dashboards().items()}
    assert committed == built, "run: python -m deploy.grafana.build"


def test_the_committed_schemas_are_what_the_message_types_give():
    committed = {path.name: path.read_bytes() for path in (ROOT / "docs" / "schemas").iterdir()}
    assert committed == documents(), "run: python -m tuyere_daemon.schemas docs/schemas"


def test_compose_publishes_only_on_loopback_and_has_no_default_password():
    services = read_yaml("compose.yaml")["services"].values()
    assert {port.split(":")[0] for service in services for port in service.get("ports", [])} == {"127.0.0.1"}
    settings = [setting for service in services for setting in service.get("environment", {}).items()]
    secrets = [value for name, value in settings if re.search("PASSWORD|TOKEN", name)]
    assert secrets
    assert all(re.fullmatch(r"\$\{\w+:\?.*}", secret) for secret in secrets)


def test_secrets_are_random_private_and_never_replaced(tmp_path):
    script, written = copy(DEPLOY / "make-secrets.sh", tmp_path), []
    for _ in range(2):
        subprocess.run(["sh", script], check=True, capture_output=True)
        written.append((tmp_path / ".env").read_text())
    assert written[0] == written[1]
    assert len(set(re.findall(r"=([0-9a-f]{48})\n", written[0]))) == 3
    assert stat.S_IMODE((tmp_path / ".env").stat().st_mode) == 0o600


def test_the_example_furnace_file_for_kubernetes_loads():
    assert load_furnace(DEPLOY / "kubernetes" / "furnace.toml").id == "bf1"
