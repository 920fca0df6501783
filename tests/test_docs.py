"""The manual's commands, programs and config examples run as written."""

import re
import sys
from dataclasses import fields

import pytest
import yaml
from support import ROOT, call, tickets, write_csv

from textsweep.settings import config, data
from textsweep.settings.features import KINDS
from textsweep.settings.learners import LEARNERS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    return [
        code
        for page in PAGES
        for code in re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text("utf-8"))
    ]


def test_the_commands_and_programs_run(tmp_path):
    rows = [(number, *row) for number, row in enumerate(tickets(200))]
    write_csv(tmp_path / "tickets.csv", rows, ("ticket_no", "body", "queue"))
    write_csv(tmp_path / "last_week.csv", tickets(200, seed=1), ("body", "queue"))
    outputs = [call("bash", "-e", "-c", code, cwd=tmp_path).stdout for code in examples("sh")]
    outputs += [call(sys.executable, "-c", code, cwd=tmp_path).stdout for code in examples("python")]
    assert outputs[0].splitlines()[-1].startswith("shipping\t")
    assert "['shipping' 'billing']\n" in outputs

    answers = (ROOT / "docs/results.md").read_text("utf-8").partition("| problem |")[2].partition("\n\n")[0]
    files = re.findall(r"`(\w\S+)`", answers)
    assert len(files) > 10
    assert [name for name in files if not (tmp_path / "results/tickets" / name).exists()] == []


@pytest.mark.parametrize("example", examples("yaml"))
def test_a_config_example_is_valid(example):
    assert config.parse_config(
        {"datasets": {"a": {"path": "a", "text": "t", "label": "l"}}} | yaml.safe_load(example)
    )


def test_every_key_is_documented():
    classes = [config._File, config._Entry, data.Split, *(own.parameters for own in LEARNERS.values())]
    keys = {field.name for own in [*classes, *(own for own, _ in KINDS.values())] for field in fields(own)}
    page = (ROOT / "docs/configuration.md").read_text("utf-8")
    assert [key for key in {*keys, *KINDS, *LEARNERS} if f"`{key}`" not in page] == []


def test_links_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), (page, file)
            if anchor:
                titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
                assert anchor in [
                    re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles
                ], anchor
