"""Whole runs with several labels a row, and with many classes."""

import json

import pytest
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer
from support import Project, call, read_table, small_config, stories

import textsweep


def test_an_empty_list_is_a_row_and_a_missing_one_is_not(tagged):
    counts = tagged.json("toy/metrics.json")["accounting"]
    assert any(tags == [] for _, tags in tagged.rows)
    assert (counts["kept"], counts["without_label"]) == (len(tagged.rows) - 1, 1)


def test_a_label_of_one_row_reaches_train(tagged):
    assert {row["label"]: row["train"] for row in read_table(tagged.results / "toy/split/counts.tsv")}[
        "rare"
    ] == "1"


def test_the_score_is_that_of_the_saved_model_on_the_test_rows(tagged):
    listed = read_table(tagged.results / "toy/selected/test.predictions.tsv")
    texts, tags = zip(*(tagged.rows[int(row["row"]) - 1] for row in listed), strict=True)
    answers, binarizer = [json.loads(row["predicted"]) for row in listed], MultiLabelBinarizer().fit(tags)
    metrics = tagged.json("toy/metrics.json")
    assert metrics["select_by"] == "micro_f1"
    expected = f1_score(binarizer.transform(tags), binarizer.transform(answers), average="micro")
    assert metrics["test"]["micro_f1"] == pytest.approx(expected)
    assert expected > 0.85

    pairs = zip(textsweep.load(tagged.model).predict(texts), tags, strict=True)
    hits = [label in true for answer, true in pairs for label in answer]
    assert metrics["operating_point"]["test"]["precision"] == pytest.approx(sum(hits) / len(hits))


def test_the_commands_give_lists(tagged, tmp_path):
    call(
        "textsweep",
        "predict",
        tagged.model,
        "data/new.csv",
        "--output",
        tmp_path / "a.jsonl",
        cwd=tagged.folder,
    )
    answers = [json.loads(line)["labels"] for line in (tmp_path / "a.jsonl").read_text().splitlines()]
    assert [set(own) for own in answers] == [{"=SUM(A1)", "<b>$x^{2}$ {0}</b>"}, set()]
    assert [
        json.loads(row["labels"]) for row in read_table(tagged.results / "toy/predictions.csv")
    ] == answers
    figures = json.loads(
        call("textsweep", "evaluate", tagged.model, "data/toy.jsonl", cwd=tagged.folder).stdout
    )
    assert figures["micro_f1"] > 0.85
    assert figures["close_copies"]["other_rows"]["rows"] <= tagged.json("toy/metrics.json")["test"]["rows"]


def test_a_sweep_that_is_too_much_work_is_left_out_and_the_others_give_a_winner(tmp_path):
    config = small_config()
    grid = {"C": {"from": 0.1, "to": 10, "step": 0.1}}
    config["sweeps"]["dense"] = {"features": "words", "learner": "logistic", "grid": grid}
    project = Project(tmp_path, config, stories(1000, 5))
    done = project.run()
    assert (
        0
        < done.stderr.find("1,000 classes and this much text. Left out: dense.")
        < done.stderr.find("sweep svm")
    )
    assert "dense" in (project.results / "toy/summary.txt").read_text()
    assert {row["sweep"] for row in read_table(project.results / "toy/leaderboard.tsv")} <= {
        "svm",
        "baseline",
        "blend",
    }
    assert project.json("toy/metrics.json")["test"]["accuracy"] > 0.85
    assert sum(path.stat().st_size for path in project.results.rglob("*")) < 60e6
