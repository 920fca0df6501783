"""After the first run: history, the next labels, comparing, drift, and "none of these"."""

import json
import random

import numpy as np
import pytest
import yaml
from sklearn.metrics import roc_auc_score
from support import Project, call, made_up_word, read_table, small_config, stories, tickets, write_csv

import textsweep


@pytest.fixture(scope="module")
def improved(tmp_path_factory):
    """A first run on 60 labels, a second on 900, and a third that only renames a class."""
    rows = [(*row, f"t{number}") for number, row in enumerate(tickets(1000))]
    config = small_config(id="ticket", predict="data/new.csv", operating_point={"accuracy": 0.8})
    project = Project(tmp_path_factory.mktemp("improved"), config)
    write_csv(
        project.folder / "data/new.csv",
        [("late refund password", "n1"), (rows[0][0], "n2")],
        ("text", "ticket"),
    )
    for count in 60, 900:
        partly = [(text, label * (at < count), ticket) for at, (text, label, ticket) in enumerate(rows)]
        write_csv(project.folder / "data/toy.csv", partly, ("text", "label", "ticket"))
        project.output = project.run()
    config["datasets"]["toy"]["names"] = {"billing": "Money"}
    project.configure(config)
    project.renamed = project.run()
    project.old, project.new = (
        project.results / "toy/history/0001/model.npz",
        project.results / "toy/model.npz",
    )
    return project


def test_the_summary_says_what_changed_and_how_far_the_score_moved(improved):
    assert "Changed since run 1: the data, from 60 to 900 rows." in improved.output.stdout
    test = read_table(improved.results / "toy/selected/test.predictions.tsv")
    answers = textsweep.load(improved.old).predict([row["text"] for row in test], threshold=0)
    old, new = (
        np.mean(answers == [row["label"] for row in test]),
        improved.json("toy/metrics.json")["test"]["accuracy"],
    )
    assert f"accuracy went from {old:.3f} to {new:.3f}" in improved.output.stdout
    assert f"accuracy went from {old:.3f}" in (improved.results / "toy/history/0002/report.html").read_text()
    assert "names.billing from unset to Money.\n  last run  The model is the same." in improved.renamed.stdout


def test_a_past_runs_config_is_one_that_can_be_run(improved):
    kept = improved.results / "toy/history/0003/config.yaml"
    assert yaml.safe_load(kept.read_text())["sweeps"]["svm"]["grid"] == {"C": [0.1, 1]}
    assert "Nothing to be done" in improved.run("--dry-run", "--configfile", kept).stdout


def test_rows_to_label_join_to_their_sources_and_repeat_no_labelled_text(improved):
    listed = read_table(improved.results / "toy/selected/to_label.tsv")
    sources = {name: read_table(improved.folder / name) for name in ("data/toy.csv", "data/new.csv")}
    for row in listed:
        own = sources[row["source"]][int(row["row"]) - 1]
        assert (row["text"], row["ticket"], row["label"]) == (
            own["text"],
            own["ticket"],
            own.get("label", ""),
        )
    assert {row["ticket"] for row in listed} == {"n1", *(f"t{number}" for number in range(900, 1000))}
    sureness = [float(row["probability"]) for row in listed]
    assert np.mean(sureness[:20]) < np.mean(sureness[20:]) - 0.1


def test_compare_leaves_out_learned_rows_and_finds_the_better_model(improved, tmp_path):
    fresh = tickets(1500, seed=5)
    file = write_csv(tmp_path / "a.csv", tickets(60)[:40] + fresh)
    found = json.loads(call("textsweep", "compare", improved.old, improved.new, file, "--json").stdout)
    assert 30 <= found["rows_left_out"] <= 42
    texts, labels = zip(*fresh, strict=True)
    for name in "old", "new":
        expected = np.mean(textsweep.load(getattr(improved, name)).predict(texts, threshold=0) == labels)
        assert found[name] == pytest.approx(expected, abs=0.005)
    assert call("textsweep", "compare", improved.new, improved.old, file).stdout.startswith(
        "The new model is worse"
    )


def test_drift_has_an_exit_code_for_a_scheduler(improved, tmp_path):
    def drift(rows, code):
        file = write_csv(tmp_path / "a.csv", [(text,) for text, _ in rows], ["text"])
        return call("textsweep", "drift", improved.new, file, code=code).stdout.splitlines()[0]

    rows, rng = tickets(600, seed=7), random.Random(0)
    assert drift(rows, 0).startswith("No drift")
    assert "moved: class mix." in drift([row for row in rows if row[1] != "account"], 3)
    assert "unknown words" in drift([(f"{text} {made_up_word(rng)}", label) for text, label in rows], 3)


def test_evaluate_says_whether_the_operating_point_holds(improved, tmp_path):
    rows = tickets(600, seed=7)
    noisy = [(text, "billing" if at % 2 else label) for at, (text, label) in enumerate(rows)]
    for own, verdict in (rows, "point holds"), (noisy, "no longer holds"):
        done = call("textsweep", "evaluate", improved.new, write_csv(tmp_path / "a.csv", own))
        assert verdict in done.stderr
        assert json.loads(done.stdout)["promise"]["holds"] == (own is rows)


@pytest.fixture(scope="module")
def bots(tmp_path_factory):
    """A fifth of the stories are none of these: only in test, in train too, among many classes, and among three."""

    def rows(classes, each, seed, with_none):
        marked = [
            (text, "None" if int(label[6:]) % 5 == 0 else label)
            for text, label in stories(classes, each, seed)
        ]
        return [row for row in marked if with_none or row[1] != "None"]

    files = {
        "unseen": (rows(40, 20, 0, False), rows(40, 15, 1, True)),
        "seen": (rows(40, 20, 0, True), rows(40, 15, 1, True)),
        "many": (rows(300, 8, 0, False), rows(300, 2, 1, True)),
        "few": (tickets(300), tickets(200, ("billing", "shipping", "account", "None"), seed=1)),
    }
    config = small_config(none_label="none")
    config["datasets"] = {
        name: config["datasets"]["toy"]
        | {"path": {part: f"data/{name}.{part}.csv" for part in ("train", "test")}}
        for name in files
    }
    config["datasets"]["unseen"]["operating_point"] = {"accuracy": 0.95}
    project = Project(tmp_path_factory.mktemp("bots"), config)
    for name, parts in files.items():
        for part, own in zip(("train", "test"), parts, strict=True):
            write_csv(project.folder / f"data/{name}.{part}.csv", own)
    project.run(*(f"results/{name}/summary.txt" for name in files))
    project.tests = {name: parts[1] for name, parts in files.items()}
    return project


@pytest.mark.parametrize(
    ("name", "tuned_on", "least_recall"),
    [
        ("unseen", "left-out", 0.6),
        ("seen", "held-out rows of", 0.7),
        ("many", "left-out", 0.6),
        ("few", "typical", 0.1),
    ],
)
def test_the_saved_model_answers_none_as_the_results_say(bots, name, tuned_on, least_recall):
    model, figures = (
        textsweep.load(bots.results / name / "model.npz"),
        bots.json(f"{name}/metrics.json")["none_label"],
    )
    texts, labels = map(np.array, zip(*bots.tests[name], strict=True))
    is_right, is_none = model.predict(texts, threshold=0) == labels, labels == "None"
    chances = model.predict_proba(texts)
    assert chances.sum(1) == pytest.approx(1)
    assert tuned_on in figures["tuned_on"]
    assert figures["test"]["recall"] == pytest.approx(is_right[is_none].mean())
    assert figures["test"]["in_scope_accuracy"] == pytest.approx(is_right[~is_none].mean())
    assert figures["test"]["auc"] == pytest.approx(
        roc_auc_score(is_none, chances[:, model.classes_ == "None"]), abs=1e-3
    )
    assert figures["test"]["recall"] > least_recall
    assert figures["test"]["in_scope_accuracy"] > 0.8
    found = model.explain(texts[0], "none")
    assert sum(part.share for part in found.parts) == pytest.approx(found.score, abs=1e-4)


def test_an_operating_point_counts_the_texts_that_are_none_of_these(bots):
    assert bots.json("unseen/metrics.json")["operating_point"]["test_intervals"]["accuracy"][1] > 0.95
    assert "Only test has" not in (bots.results / "unseen/summary.txt").read_text()
