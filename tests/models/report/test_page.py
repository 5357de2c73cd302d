import re
from dataclasses import replace

import numpy as np
import pytest

from tuyere_models.backtest import backtest
from tuyere_models.papers.comparison import compare, table
from tuyere_models.report.page import render
from tuyere_models.scoring import score
from tuyere_plant.clock import DAY
from tuyere_plant.furnace_file import parse_furnace
from tuyere_plant.readings import Readings
from tuyere_simulator.furnace import START
from tuyere_simulator.history import simulate_history

FURNACE = parse_furnace("""
id = "bf"
timezone = "UTC"
[tags]
blast_volume = { signal = "blast_volume", label = "<script>alert(1)</script>" }
top_gas_co = { signal = "top_gas_co" }
top_gas_co2 = { signal = "top_gas_co2" }
top_temperature = { role = "detection", unit = '$\\nonsense$' }
phosphorus = { signal = "phosphorus", delay = "PT30M" }
""")


@pytest.fixture(scope="module")
def result():
    simulated, readings = simulate_history(34)
    columns = [simulated.columns[tag.name] for tag in FURNACE.tags]
    few = Readings(readings.time, readings.arrival, readings.values[:, columns], readings.present[:, columns])
    return backtest(FURNACE, few[few.present.any(axis=1)], START + 29 * DAY)


@pytest.fixture(scope="module")
def rows(result):
    return compare(result)


@pytest.fixture(scope="module")
def page(result, rows):
    return render(result, rows)


def test_every_method_is_scored_on_the_hours_of_the_backtest(result, rows):
    assert [row.method for row in rows if row.target == "gur_2h"][2:] == ["SVR, box plot", "SVR, 3-sigma"]
    assert len([row for row in rows if row.target == "phosphorus"]) == 2 + 4
    for row in rows:
        official = score(result.series[row.target])
        assert row.measures.hours == official.hours
        assert np.isfinite(row.measures.rmse)
        if row.method == "Tuyere":
            assert row.measures.mae == pytest.approx(official.mae)


def test_the_page_shows_the_papers_months_states_and_plots(page, rows):
    for text in (*table(rows)[-1][1:], "2020-01", "2020-02", "running"):
        assert f">{text}</td>" in page
    assert page.count("data:image/png") == 2 * 4 + 5


def test_the_page_needs_no_network_and_labels_stay_text(page):
    assert all(address.startswith(("data:", "#")) for address in re.findall(r'(?:src|href)="([^"]*)"', page))
    assert "<script" not in page
    assert "&lt;script&gt;alert(1)" in page


def test_a_period_with_nothing_to_score_says_so(result):
    unscored = {name: replace(one, actual=one.actual * np.nan) for name, one in result.series.items()}
    assert "No hour of this period has a measurement" in render(replace(result, series=unscored), [])
