"""Headless Chromium."""

import shutil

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


@pytest.fixture(scope="module")
def open_report():
    """A page that logs, raises, prompts or fetches anything fails the module."""
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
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
