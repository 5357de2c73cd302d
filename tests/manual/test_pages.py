"""The README's commands are ones that other tests run, and the manual's links lead somewhere."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(page, program):
    blocks = re.findall(r"```sh\n(.*?)\n```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    lines = [line.partition("#")[0].strip() for block in blocks for line in block.splitlines()]
    return [line for line in lines if line.startswith(f"{program} ")]


def test_the_readmes_steps_are_those_that_the_tutorial_test_runs():
    _simulate, *steps = commands("docs/tutorial.md", "tuyere")
    assert commands("README.md", "tuyere") == steps


def test_each_make_command_installs_first_and_then_does_its_job():
    last_steps = {}
    for line in commands("README.md", "make"):
        plan = subprocess.check_output([*line.split(), "--dry-run", "--always-make"], cwd=ROOT, text=True)
        assert "-m venv .venv" in plan
        last_steps[line] = plan.split("--editable")[-1]
    assert "tuyere demo" in last_steps["make demo"]
    assert "pytest" in last_steps["make test"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings_that_exist(page):
    for path, _, anchor in (link.partition("#") for link in re.findall(r"]\((?!http)(.*?)\)", page.read_text("utf-8"))):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings]
