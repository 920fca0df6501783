"""What a run leaves in results/."""

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_files
from sklearn.linear_model import LogisticRegression
from support import Project, read_table, small_config, tickets, write_csv

import textsweep


def test_the_summary_names_the_next_effort_and_its_cost(finished):
    summary = (finished.results / "toy/summary.txt").read_text("utf-8")
    assert "`effort: better` adds a pretrained encoder, for a 90 MB download and about a minute" in summary


def test_the_run_ends_with_the_result(finished):
    assert "454 read, 0 filtered out, 1 without label, 1 without text, 452 kept" in finished.output.stdout
    assert f"accuracy {finished.json('toy/metrics.json')['test']['accuracy']:.3f}" in finished.output.stdout
    assert [
        line for line in finished.output.stderr.splitlines() if not line.startswith(("[", "Using workflow"))
    ] == []


def test_a_second_run_has_nothing_to_do(finished):
    assert "Nothing to be done" in finished.run().stderr


def test_the_workflow_passes_snakemakes_lint(finished):
    advice = [
        line for line in finished.run("--lint", code=1).stderr.splitlines() if line.strip().startswith("*")
    ]
    assert advice
    assert all("conda environment or container" in line for line in advice)


def test_scikit_learn_gets_the_baseline_from_the_feature_files(finished):
    files = [finished.results / f"toy/features/bow/{part}.feature.txt" for part in ("train", "test")]
    train, train_labels, test, test_labels = load_svmlight_files(files)
    accuracy = LogisticRegression().fit(train.toarray(), train_labels).score(test.toarray(), test_labels)
    assert finished.json("toy/baseline/metrics.json")["test"]["accuracy"] == pytest.approx(accuracy)


def test_the_leaderboard_has_every_point_and_the_winner_first(finished):
    board = read_table(finished.results / "toy/leaderboard.tsv")
    assert sum(row["sweep"] != "blend" for row in board) == 1 + 4 + 2 + 10
    assert np.diff([float(row["cv_accuracy"]) for row in board]).max() <= 0
    metrics = finished.json("toy/metrics.json")
    assert metrics["cross_validation"]["accuracy"] == pytest.approx(float(board[0]["cv_accuracy"]), abs=1e-6)
    assert metrics["valid"]["accuracy"] == pytest.approx(float(board[0]["valid_accuracy"]), abs=1e-6)


def test_a_class_seen_only_in_test_counts_as_a_mistake(finished):
    assert finished.json("toy/metrics.json")["test"]["classes"]["only in test"] == {
        "precision": 0,
        "recall": 0,
        "f1": 0,
        "f_beta": 0,
        "support": 1,
    }
    assert "only in test" not in textsweep.load(finished.model).classes_


def test_no_cell_of_a_table_for_people_is_a_formula(finished):
    tables = list(finished.results.rglob("*.tsv"))
    cells = {cell for path in tables for row in read_table(path) for cell in (*row, *row.values())}
    assert {"'=SUM(A1)", '日本語 "a"\tb', "-1"} <= cells
    assert not [cell for cell in cells if cell.startswith("=")]


def test_the_unlabelled_file_gets_predictions_in_order_and_a_sorted_submission(finished):
    rows = read_table(finished.results / "toy/predictions.csv")
    assert [(row["ticket"], row["note"]) for row in rows] == [
        ("10", ""),
        ("9", "empty text"),
        ("11", "no known word"),
    ]
    assert {float(row["scaled_score"]) for row in rows} >= {0, 1}
    assert [row["ticket"] for row in read_table(finished.results / "toy/submission.csv")] == ["9", "10", "11"]


def test_files_for_programs_are_verbatim(finished):
    assert read_table(finished.results / "toy/predictions.csv")[0]["label"] == "=SUM(A1)"
    assert read_table(finished.results / "toy/submission.csv")[1] == {"ticket": "10", "label": "=SUM(A1)"}
    assert "predicted" in finished.output.stdout


def test_tables_for_people_join_to_the_source_and_no_suspect_is_a_test_row(finished):
    tables = dict.fromkeys(("suspect_labels", "train.predictions", "valid.predictions"), "train")
    for name, source in (tables | {"test.predictions": "test"}).items():
        rows, original = (
            read_table(finished.results / f"toy/selected/{name}.tsv"),
            read_table(finished.folder / f"data/{source}.csv"),
        )
        assert rows
        for row in rows:
            own = original[int(row["row"]) - 1]
            assert (row["text"], row["ticket"]) == (own["text"], f"'{own['ticket']}")


def test_the_baseline_beside_the_winner_has_learned_the_same_rows(tmp_path):
    project = Project(
        tmp_path, small_config() | {"sweeps": {}, "split": {"train": 0.05, "valid": 0.45, "test": 0.5}}
    )
    output, metrics = project.run().stdout, project.json("toy/metrics.json")
    assert (
        metrics["baseline"]["accuracy"]
        == metrics["test"]["accuracy"]
        > project.json("toy/baseline/metrics.json")["test"]["accuracy"]
    )
    assert f"against   baseline {metrics['test']['accuracy']:.3f}" in output


def test_test_rows_change_no_model_and_a_model_goes_on_from_the_config(tmp_path):
    config = small_config(path={"train": "data/toy.csv", "test": "data/test.csv"})
    config["features"]["hashed"] = {"kind": "hashed"}
    config["sweeps"]["online"] = {"features": "hashed", "learner": "online_logistic"}
    project, models = Project(tmp_path, config), []
    for rows in tickets(40, seed=1), tickets(70, ("BILLING", "aaa", "shipping"), seed=2):
        write_csv(tmp_path / "data/test.csv", rows)
        project.run()
        models.append(
            {name: data for name, data in project.contents("toy").items() if name.endswith("model.npz")}
        )
    assert len(models[0]) == 4
    assert models[0] == models[1]

    write_csv(
        tmp_path / "data/more.csv", [(f"{word} {n}", word) for n in range(30) for word in ("gazebo", "kayak")]
    )
    going_on = config["sweeps"]["online"] | {"start_from": "results/toy/sweeps/online/model.npz"}
    config["datasets"]["more"] = {
        "path": "data/more.csv",
        "text": "text",
        "label": "label",
        "baseline": going_on,
        "sweeps": None,
    }
    project.configure(config)
    project.run()
    more, earlier = (
        textsweep.load(project.results / name) for name in ("more/model.npz", "toy/sweeps/online/model.npz")
    )
    assert (
        len(more.seen.texts) - len(earlier.seen.texts)
        == 60 - project.json("more/metrics.json")["test"]["rows"]
    )
    assert textsweep.load(project.results / "more/model.npz").predict(
        ["gazebo", "refund invoice bill payment overdue"]
    ).tolist() == [
        "gazebo",
        "billing",
    ]


def test_the_published_news_figures_are_reproduced(tmp_path, data):
    """NLP 100 Exercise, chapter 6, on the headlines in the order of their ids."""
    dataset = {
        "path": {part: str(data / f"news-by-id/{part}.tsv") for part in ("train", "valid", "test")},
        "columns": ["id", "text", "url", "publisher", "label", "story", "hostname", "timestamp"],
        "text": "text",
        "label": "label",
        "features": {"bow": {"max_count": 299}},
    }
    sweeps = {
        "nb": {"features": "bow", "learner": "naive_bayes"},
        "svm": {"features": "bow", "learner": "svm", "params": {"C": 0.1}},
    }
    project = Project(tmp_path, {"datasets": {"news": dataset}, "sweeps": sweeps})
    published = {"baseline": (0.9947, 0.9064), "sweeps/nb": (0.9430, 0.8907), "sweeps/svm": (0.9908, 0.9042)}
    project.run(*(f"results/news/{name}/metrics.json" for name in published))
    for name, expected in published.items():
        metrics = project.json(f"news/{name}/metrics.json")
        assert (metrics["train"]["accuracy"], metrics["test"]["accuracy"]) == pytest.approx(
            expected, abs=0.006
        )
    words, bigrams = (
        (project.results / f"news/features/bow/{name}.txt").read_bytes().count(b"\n")
        for name in ("vocab", "bigrams")
    )
    assert words == pytest.approx(4790, rel=0.01)
    assert 3100 <= bigrams <= 3200
