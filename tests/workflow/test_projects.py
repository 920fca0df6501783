"""The ways in which a project can call the workflow."""

import re
import shutil
from pathlib import Path

import yaml
from support import ROOT, Project, call, small_config, tickets, write_csv

import textsweep

[MODULE] = re.findall(r"(?s)```snakemake\n(.*?)```", (ROOT / "docs/configuration.md").read_text("utf-8"))
OWN_RULE = """
rule count:
    input: "text/results/toy/leaderboard.tsv"
    output: "count"
    shell: "wc -l < {input} > {output}"
"""


def test_a_project_that_the_first_release_made_runs_unchanged(tmp_path):
    shutil.copytree(Path(__file__).with_name("released"), tmp_path, dirs_exist_ok=True)
    write_csv(tmp_path / "tickets.csv", tickets(120), ("body", "queue"))
    (leftover := tmp_path / "results/tickets/sweeps/removed/model.npz").parent.mkdir(parents=True)
    leftover.touch()
    assert "120 kept" in call("snakemake", "--cores", 2, cwd=tmp_path).stdout
    assert textsweep.load(tmp_path / "results/tickets/model.npz").predict(["refund invoice"]).tolist() == [
        "billing"
    ]
    assert not leftover.parent.exists()


def test_as_a_module_it_takes_the_config_that_it_is_given(tmp_path):
    write_csv(tmp_path / "data/toy.csv", tickets(100))
    (tmp_path / "config.yaml").write_text(
        yaml.safe_dump({"mine": 1, "classifier": small_config() | {"sweeps": {}}})
    )
    (tmp_path / "Snakefile").write_text(MODULE + OWN_RULE)
    call("snakemake", "--cores", 2, "count", cwd=tmp_path)
    assert int((tmp_path / "count").read_text()) == 2


def test_jobs_wait_for_each_others_memory_and_long_settings_reach_them(tmp_path):
    config = small_config(
        keep={"label": ["billing", "shipping", *(f"a rather long value {at}" for at in range(7000))]}
    )
    config["sweeps"]["other"] = config["sweeps"]["svm"]
    project = Project(tmp_path, config)
    (tmp_path / "Snakefile").write_text(
        "import textsweep.learners.memory\ntextsweep.learners.memory.available_mb = lambda: 700\n"
        + (tmp_path / "Snakefile").read_text()
    )
    project.run("results/toy/leaderboard.tsv", cores=4)
    [log] = (tmp_path / ".snakemake/log").iterdir()
    assert set(re.findall(r"Execute (\d+) jobs", log.read_text())) == {"1"}
    assert len(project.json("toy/split/split.json")["classes"]) == 2
