"""Grids over feature settings, and row weights."""

import numpy as np
import pytest
from sklearn.datasets import load_svmlight_file
from sklearn.linear_model import LogisticRegression
from support import Project, read_table, small_config, tickets, write_csv

import textsweep
from textsweep.reading.gathering import Gathering
from textsweep.settings.config import parse_config
from textsweep.settings.data import Columns, Source


def test_a_grid_over_feature_settings_scores_as_separate_sets_do_and_shares_tokens(tmp_path):
    config = small_config()
    grid = {"words.max_words": [1, 2], "words.min_count": [1, 3], "C": [0.1, 1]}
    config["features"]["alone"] = config["features"]["words"] | {"max_words": 1, "min_count": 3}
    config["sweeps"] = {
        "both": config["sweeps"]["svm"] | {"grid": grid},
        "alone": config["sweeps"]["svm"] | {"features": "alone"},
    }
    config["baseline"]["grid"] = {"words.char_weight": [0.1, 1]}
    project = Project(tmp_path, config)
    project.run()
    both, alone = (
        read_table(project.results / f"toy/sweeps/{name}/scores.tsv") for name in ("both", "alone")
    )
    assert len({row["cv_log_loss"] for row in both}) == 8
    same = [row for row in both if (row["words.max_words"], row["words.min_count"]) == ("1", "3")]
    assert [row["cv_log_loss"] for row in same] == [row["cv_log_loss"] for row in alone]
    assert {path.name for path in (project.results / "toy/features").iterdir()} == {
        "alone",
        "words",
        "words@max_words=1",
    }


def test_the_estimator_sweeps_feature_settings_and_its_model_has_the_best():
    texts, labels = zip(*tickets(200), strict=True)
    classifier = textsweep.TextClassifier("phrases", grid={"phrases.min_count": [150, 3]}).fit(texts, labels)
    [encoder] = classifier.model_.scorer.encoders.values()
    assert encoder.settings.min_count == classifier.best_params_["phrases.min_count"] == 3


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"words.max_word": [1]}, "Did you mean 'max_words'"),
        ({"bow.min_count": [1]}, "no feature set 'bow'"),
        ({"words.max_words": [9]}, "words.max_words.*less than or equal to 8"),
        ({"words.min_chars": [5]}, "max_chars is below min_chars"),
    ],
)
def test_a_bad_feature_axis_is_named(grid, message):
    config = small_config()
    config["sweeps"]["svm"]["grid"] = grid
    with pytest.raises(textsweep.InputError, match=message):
        parse_config(config)


def test_a_config_with_only_its_own_feature_sets_gets_the_shipped_baseline():
    config = small_config()
    del config["baseline"]
    assert set(parse_config(config)["toy"].features) == {"bow", "words"}


def test_weights_are_scikit_learns_sample_weight_and_a_row_of_none_is_left_out(tmp_path):
    rows = [(text, label, 4000 if at % 4 == 0 else 1000) for at, (text, label) in enumerate(tickets(300))]
    config = {
        "datasets": small_config(weight="w", path={"train": "data/toy.csv", "test": "data/test.csv"})[
            "datasets"
        ]
    }
    project = Project(
        tmp_path, config | {"baseline": {"features": "bow", "learner": "logistic", "params": {"tol": 1e-7}}}
    )
    write_csv(tmp_path / "data/toy.csv", [*rows, ("refund", "nonsense", 0)], ("text", "label", "w"))
    write_csv(tmp_path / "data/test.csv", tickets(20, seed=1))
    project.run("results/toy/baseline/model.npz")
    train = read_table(project.results / "toy/baseline/train.predictions.tsv")
    matrix, labels = load_svmlight_file(project.results / "toy/features/bow/train.feature.txt")
    weights = [rows[int(row["row"]) - 1][2] / 1000 for row in train]
    expected = (
        LogisticRegression(tol=1e-8)
        .fit(matrix.toarray(), labels, weights)
        .decision_function(matrix.toarray())
    )
    found = textsweep.load(project.results / "toy/baseline/model.npz").decision_function(
        [row["text"] for row in train]
    )
    np.testing.assert_allclose(found, expected, atol=0.02)


@pytest.mark.parametrize(
    ("cell", "found"), [("-1", "'-1'"), ("", "missing"), ("nan", "'nan'"), ("1,5", "'1,5'")]
)
def test_a_bad_weight_is_refused_with_its_line(tmp_path, cell, found):
    file = write_csv(
        tmp_path / "a.csv", [("a", "x", 1), ("no label", "", ""), ("b", "y", cell)], ("text", "label", "w")
    )
    reader = Gathering({"all": Source(path=str(file))}, Columns(text=["text"], label="label", weight="w"))
    with pytest.raises(textsweep.InputError, match=f"a.csv, line 4: the weight in 'w' is {found}"):
        list(reader.batches())
