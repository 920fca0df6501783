"""The report, in headless Chromium."""

import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def open_report():
    """A page that logs, raises, prompts or fetches anything fails the module."""
    trouble = []

    def open_report(project):
        page, report = browser.new_page(), (project.results / "toy/report.html").as_uri()
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("dialog", trouble.append)
        page.on("request", lambda request: request.url == report or trouble.append(request.url))
        page.goto(report)
        return page

    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield open_report
    assert not trouble


@pytest.fixture(scope="module")
def page(open_report, finished):
    return open_report(finished)


def test_the_first_screen_has_the_scores(page, finished):
    metrics, header = finished.json("toy/metrics.json"), page.locator("header")
    for figure in (
        metrics["test"]["accuracy"],
        *metrics["test"]["accuracy_interval"],
        metrics["majority"]["accuracy"],
    ):
        assert f"{figure:.3f}" in header.inner_text()
    assert "Only test has 'only in test'" in header.inner_text()


def test_the_leaderboard_sorts(page):
    heading = page.locator("#leaderboard th", has_text="train accuracy")
    cells = page.locator(f"#leaderboard td:nth-child({heading.evaluate('cell => cell.cellIndex') + 1})")
    for sign in -1, 1:
        heading.click()
        steps = sign * np.diff(np.array(cells.all_inner_texts(), float))
        assert steps.min() >= 0 < steps.max()


def test_a_cell_lists_its_texts_and_markup_stays_text(page, finished):
    listed, cells = [], page.locator("#confusion .wrong").all()
    for cell in cells:
        cell.click()
        listed += page.locator("#cell li").all_inner_texts()
    test = finished.json("toy/metrics.json")["test"]
    assert len(listed) == round(test["rows"] * (1 - test["accuracy"]))
    script = "</script><script>window.broken = 1</script>"
    assert any(script in text for text in listed)
    assert script in page.locator("#mistakes").inner_text()
    assert "<b>$x^{2}$ {0}</b>" in page.locator("#data").inner_text()
    assert page.evaluate("window.broken") is None
    assert {"refund", "invoice", "payment"} & set(page.locator("#mistakes mark").all_inner_texts())


def test_it_fits_a_phone_and_every_plot_loads(page):
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 6


def test_with_several_labels_it_shows_what_is_missed_and_what_goes_together(open_report, tagged):
    page, test = open_report(tagged), tagged.json("toy/metrics.json")["test"]
    assert f"{test['micro_f1']:.3f}" in page.locator("header").inner_text()
    assert page.locator("#confusion").count() == 0
    label = "<b>$x^{2}$ {0}</b>"
    own = test["classes"][label]
    missed = round(own["support"] * (1 - own["recall"]))
    assert f"{label}: missed on {missed} of its {own['support']} rows" in page.locator("#missed").inner_text()
    assert page.locator("#together details").count() == 3
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
