"""The console in headless Chromium, whose own zone is not the plant's."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.control_room import MARKUP, chromium, fetch_json, serving
from tuyere_daemon.store import open_store
from tuyere_plant.clock import DAY, HOUR, local

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    with chromium() as found:
        yield found


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1366, "height": 768}, timezone_id="Asia/Kathmandu") as context:
        context.set_default_timeout(PATIENCE_MS)
        tab, crashes = context.new_page(), []
        tab.on("pageerror", lambda error: crashes.append(error))
        yield tab
        assert crashes == []


def visit(page, url, name):
    page.goto(f"{url}/#furnace={name}")
    expect(page.locator("h1")).to_have_text(name)
    page.wait_for_selector("#outcome > *")


def trace(page, chart, name):
    return page.locator(chart).evaluate("(node, name) => node.data.find((trace) => trace.name === name)", name)


def test_the_overview_names_each_condition_and_loads_no_chart_library(page, url):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(url)
    for name, words in {
        "running": "Running",
        "degraded": "GUR forecast degraded: missing",
        "stopped": "GUR forecast unavailable",
        "silent": "Stale: silent for 5 h",
        "replay": "Old data: 3 years behind",
        "unheard": "No live reading yet",
    }.items():
        expect(page.locator(f'.card[href="#furnace={name}"]')).to_contain_text(words)
    assert not any("plotly" in address for address in asked)


def test_a_running_furnace_shows_its_published_figures_in_plant_time_with_no_outside_asset(page, room, url):
    asked, complaints = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    visit(page, url, "running")
    detail = fetch_json(f"{url}/api/furnaces/running")
    gur, zone = detail["prediction"]["gur"], room.furnaces["running"].zone
    tile = page.locator(".tile", has_text="GUR +2 h")
    expect(tile).to_contain_text(
        f"{local(room.hour + HOUR, zone):%H:%M}\u2013{local(room.hour + 2 * HOUR, zone):%H:%M}"
    )
    assert float(tile.locator(".known").inner_text()) == pytest.approx(gur["2h"]["value"], abs=0.051)
    fan = trace(page, "#gur-chart", "Next 3 h")
    assert fan["y"] == [gur[horizon]["value"] for horizon in ("1h", "2h", "3h")]
    assert fan["x"] == [room.hour + hours * HOUR for hours in (1, 2, 3)]
    assert len(trace(page, "#phosphorus-chart", "Assay")["y"]) > 20
    assert trace(page, "#front-chart", "Pareto front")["x"] == [
        each["mean"] for each in detail["recommendation"]["front"]
    ]
    expect(page.locator("#model-name")).to_have_text(room.model.id)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert all(address.startswith(url) for address in asked)
    assert complaints == []


def test_past_forecasts_stand_at_the_hour_that_they_were_for(page, room, url):
    visit(page, url, "running")
    page.select_option("#horizon", "3")
    expect(page.locator("#gur-chart")).to_contain_text("Forecast 3 h before")
    past, made = trace(page, "#gur-chart", "Forecast 3 h before"), fetch_json(f"{url}/api/furnaces/running/predictions")
    assert (past["x"][-1], past["y"][-1]) == (room.hour, made[-4]["gur"]["3h"]["value"])
    page.click("#earlier")
    expect(page.locator("#notice")).to_contain_text("Looking back")
    expect(page.locator("#gur-chart")).not_to_contain_text("Next 3 h")


def test_what_if_shows_the_change_with_its_interval_or_why_it_cannot(page, url):
    visit(page, url, "running")
    page.get_by_label("Coal rate").fill("30")
    page.get_by_role("button", name="Evaluate").click()
    expect(page.locator("#outcome")).to_contain_text(re.compile(r"Not supported.*Phosphorus .*\(90 %: "))
    page.get_by_label("Coal rate").fill("3000")
    page.get_by_role("button", name="Evaluate").click()
    expect(page.locator("#outcome")).to_contain_text("plausible range")


def test_no_condition_passes_for_a_good_current_figure(page, url):
    visit(page, url, "silent")
    expect(page.locator("#notice")).to_contain_text("No message has arrived for 5 h")
    expect(page.locator(".known").first).to_have_css("text-decoration-line", "line-through")
    expect(page.locator("#gur-chart")).not_to_contain_text("Next 3 h")
    visit(page, url, "replay")
    expect(page.locator("#notice")).to_contain_text(re.compile("Old data.*3 years ago.*not the furnace now"))
    visit(page, url, "stopped")
    expect(page.locator(".tile.unavailable", has_text="GUR +1 h")).to_contain_text("the furnace is stopped")
    expect(page.locator(".pill.move")).to_have_count(0)
    visit(page, url, "degraded")
    expect(page.locator(".tile.degraded", has_text="GUR +1 h")).to_contain_text("missing")
    expect(page.locator("#inputs tbody tr").first).to_contain_text("Latest hour missing")
    visit(page, url, "no-lab")
    expect(page.locator("#phosphorus-panel")).to_be_hidden()
    expect(page.locator("#model")).to_contain_text("Untrained")


def test_a_label_with_markup_stays_text(page, url):
    visit(page, url, "odd-labels")
    page.locator("#inputs button", has_text=MARKUP).click()
    expect(page.locator("#input-name")).to_contain_text(MARKUP)
    expect(page.locator("#advice")).to_contain_text(MARKUP)
    assert page.locator("main img").count() == 0


def test_the_page_follows_new_hours_and_marks_its_figures_when_the_daemon_goes(page, room, tmp_path):
    plant = room.like(open_store(f"sqlite:///{tmp_path / 'tuyere.db'}"))
    plant.add("bf", days=0, trained=False)
    earlier, later = plant.live.split(room.hour - DAY)[1].split(room.hour - 3 * HOUR + 1)
    plant.feed("bf", earlier)
    context = plant.context()
    with serving(context) as url:
        page.goto(url)
        expect(page.locator("#notice")).to_contain_text("Old data")
        plant.feed("bf", later)
        expect(page.locator("#heading .pill")).to_have_text("Running")
        context.health.failed("kafka", "no answer")
        expect(page.locator("#alarms")).to_contain_text("kafka: no answer")
    expect(page.locator("#alarms")).to_contain_text("Not updating")
    expect(page.locator(".known").first).to_have_css("text-decoration-line", "line-through")


def test_the_token_signs_a_browser_in_and_is_not_kept(page, room, monkeypatch):
    token = "correct-horse-battery-staple"
    monkeypatch.setenv("TUYERE_TOKEN", token)
    with serving(room.context()) as url:
        page.goto(url)
        for attempt, then in (("wrong", "p.bad"), (token, ".card")):
            page.get_by_label("Access token").fill(attempt)
            page.get_by_role("button").click()
            expect(page.locator(then).first).to_be_visible()
    (cookie,) = page.context.cookies()
    assert cookie["httpOnly"]
    assert token not in cookie["value"] + page.url
