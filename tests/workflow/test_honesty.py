"""Data from which nothing can be learned must score at chance, whatever there is to memorize."""

import random

import pytest
from support import Project, made_up_word, small_config, tickets, write_csv


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    rng = random.Random(0)
    texts = [" ".join(made_up_word(rng) for _ in range(8)) for _ in range(1200)]
    shuffled = [(text, rng.choice("ab")) for text in texts]
    files = {
        "shuffled": shuffled,
        "near": [
            (f"{text}. Ref #{rng.randrange(10**6)}", label)
            for text, label in shuffled[:600]
            for _ in range(3)
        ],
        "signed": [
            (f"{text} {sign}", label) for text, label in shuffled[:200] for sign in ("Ann", "Bo", "Cy")
        ]
        + shuffled[200:],
        "templates": [
            (f"Error {number} on {device}", device) for number in range(40) for device in ("disk", "fan")
        ],
        "tagged": [(f"[{label}] {text}", label) for text, label in tickets(100)],
    }
    config = small_config() | {"sweeps": {}, "split": {"train": 0.6, "valid": 0.1, "test": 0.3}}
    config["datasets"] = {name: config["datasets"]["toy"] | {"path": f"data/{name}.csv"} for name in files}
    project = Project(tmp_path_factory.mktemp("honesty"), config)
    for name, rows in files.items():
        write_csv(project.folder / f"data/{name}.csv", rows)
    project.run(*(f"results/{name}/summary.txt" for name in files))
    return project


def first_note(project, name):
    return next(
        line for line in (project.results / name / "summary.txt").read_text().splitlines() if "  note" in line
    )


@pytest.mark.parametrize("name", ["shuffled", "near"])
def test_random_labels_are_learned_by_heart_and_still_score_at_chance(project, name):
    metrics = project.json(f"{name}/metrics.json")
    assert metrics["train"]["accuracy"] > 0.95  # so any row that leaked would show
    for part in "test", "cross_validation":
        assert metrics[part]["accuracy"] == pytest.approx(0.5, abs=0.09)


def test_where_close_copies_cross_the_split_the_score_on_the_other_rows_stands_beside_the_headline(project):
    metrics = project.json("signed/metrics.json")
    others = metrics["close_copies"]["other_rows"]
    assert metrics["test"]["accuracy"] > 0.62
    assert others["accuracy"] == pytest.approx(0.5, abs=0.07)
    for name in "summary.txt", "report.html":
        assert (
            f"On the others, accuracy is {others['accuracy']:.3f}"
            in (project.results / "signed" / name).read_text()
        )


def test_the_first_note_names_templates_and_a_word_that_gives_the_label_away(project):
    assert "80 rows are 2 templates. Test repeats those of train" in first_note(project, "templates")
    assert "1,800 rows are 600 templates. Test holds only new ones" in first_note(project, "near")
    assert "gives the label away: “shipping”" in first_note(project, "tagged")
