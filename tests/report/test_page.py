"""The report, in headless Chromium."""

import re

import numpy as np
import pytest
import yaml
from axe_playwright_python.sync_playwright import Axe
from support import Project, small_config

import textsweep


@pytest.fixture
def page(open_report, finished):
    return open_report(finished)


@pytest.fixture(scope="module")
def banking(tmp_path_factory, data):
    path = {part: str(data / f"banking77/{part}.csv") for part in ("train", "test")}
    config = small_config(path=path, label="category")
    config["features"]["words"]["max_chars"] = 0
    config["sweeps"]["svm"]["grid"] = {"C": [1.9, 2, 16]}
    project = Project(tmp_path_factory.mktemp("banking"), config)
    project.run("results/toy/report.html")
    project.config = config
    return project


def tab_stops(page):
    """The markup of each, until the focus leaves the page."""
    stops = []
    while len(stops) < 200:
        page.keyboard.press("Tab")
        if not (stop := page.evaluate("document.querySelector(':focus')?.outerHTML")):
            break
        stops.append(stop)
    return stops


def serious_faults(page):
    found = Axe().run(page).response["violations"]
    return [(own["id"], own["nodes"][0]["html"]) for own in found if own["impact"] in ("serious", "critical")]


def test_the_first_screen_has_the_scores(page, finished):
    metrics, header = finished.json("toy/metrics.json"), page.locator("header")
    for figure in (
        metrics["test"]["accuracy"],
        *metrics["test"]["accuracy_interval"],
        metrics["majority"]["accuracy"],
    ):
        assert f"{figure:.3f}" in header.inner_text()
    assert "Only test has 'only in test'" in header.inner_text()
    assert f"Right on about {round(100 * metrics['test']['accuracy'])} of 100 texts" in header.inner_text()
    assert "svm" not in header.locator(".result").inner_text()


def test_a_failure_leads_to_its_texts_and_the_sections_stay_in_reach(page):
    link = page.locator("header a[href='#pair-2']")
    mistakes = int(re.search(r": (\d+) of", link.inner_text())[1])
    link.click()
    assert [item.is_visible() for item in page.locator("#pair-2 li").all()] == [True] * mistakes
    assert page.evaluate("scrollY") > 0
    assert page.locator("nav").bounding_box()["y"] == 0


def test_tab_goes_through_the_page_and_out(open_report, banking):
    page = open_report(banking)
    page.get_by_text("Show the matrix").evaluate("summary => summary.parentElement.open = true")
    stops = tab_stops(page)
    assert len(stops) < 100
    assert sum("data-cell" in stop for stop in stops) == 1
    assert any("peak MB" in stop for stop in stops[-2:])


@pytest.mark.parametrize("key", ["PageDown", "Space"])
def test_keys_still_scroll_after_a_click_on_a_heading(page, key):
    page.locator("#classes th", has_text="recall").click()
    before = page.evaluate("scrollY")
    page.keyboard.press(key)
    page.wait_for_function(f"() => scrollY > {before}", timeout=5000)


def test_arrow_keys_move_between_named_cells(open_report, banking):
    page, test = open_report(banking), banking.json("toy/metrics.json")["test"]
    page.get_by_text("Show the matrix").click()
    for key in "Tab", "ArrowDown", "Enter":
        page.keyboard.press(key)
    cell, names = page.locator(":focus"), list(test["classes"])
    row, column = map(int, cell.get_attribute("data-cell").split(","))
    assert row == 1
    name = f"Labelled “{names[row]}”, predicted “{names[column]}”"
    assert cell.get_attribute("aria-label") == f"{name}: {test['confusion'][row][column]}"
    assert name in page.locator("#cell").inner_text()


def test_the_most_confused_pair_sums_both_directions(open_report, banking):
    counts = np.array(banking.json("toy/metrics.json")["test"]["confusion"])
    most = np.triu(counts + counts.T, 1).max()
    assert open_report(banking).locator("#pair-1 summary").inner_text().endswith(f": {most} mistakes")


def test_parameters_sort_by_their_numbers(open_report, banking):
    page = open_report(banking)
    page.locator("#leaderboard th", has_text="parameters").click()
    assert re.findall(r"\bC=([\d.]+)", page.locator("#leaderboard").inner_text()) == ["16", "2", "1.9"]


def test_axe_finds_nothing_serious(open_report, finished, tagged):
    for project in finished, tagged:
        page = open_report(project)
        for width in 1280, 390:
            page.set_viewport_size({"width": width, "height": 800})
            page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
            assert serious_faults(page) == []


def test_an_aim_gives_the_threshold_that_its_config_line_saves(open_report, banking):
    page = open_report(banking)
    page.locator("#aim").fill("97")
    threshold, _, _, answered = page.locator("#aimed td").all_inner_texts()
    line = page.locator("#aim-config code").last.inner_text()
    assert line == "operating_point: {accuracy: 0.97}"

    banking.config["datasets"]["toy"] |= yaml.safe_load(line)
    banking.configure(banking.config)
    banking.run("results/toy/report.html")
    saved = textsweep.load(banking.results / "toy/model.npz").head.threshold.probability
    assert float(threshold) == pytest.approx(saved, abs=1e-4)
    assert answered.startswith(
        f"{banking.json('toy/metrics.json')['operating_point']['test']['coverage']:.1%}"
    )


def test_an_aim_out_of_reach_says_so(open_report, tagged):
    page = open_report(tagged)
    page.locator("#aim").fill("120")
    assert page.locator("#aim-note").inner_text() == "Give a percentage from 1 to 100."
    assert not page.locator("#aimed").is_visible()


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
    page.locator("#sweeps .sign", has_text="Scroll sideways for more columns").first.wait_for(timeout=5000)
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
