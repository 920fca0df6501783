"""Fine-tunes the real MiniLM on a few hundred rows."""

import sys
from dataclasses import replace

import numpy as np
import pytest
from support import Project, call, needs_encoders, tickets

import textsweep
from textsweep.compute.parallel import THREADS_VARIABLE
from textsweep.settings.features import Embedding
from textsweep.settings.learners import Sweep
from textsweep.training.corpus import Corpus, FittedFeatures
from textsweep.training.estimator_labels import LabelCoding
from textsweep.training.fitting import fit_points, score_rows

pytestmark = needs_encoders


def exclusive_or(count):
    """A text's label is its topic, unless it says "never". No linear model on words can learn that."""
    rng, rows = np.random.default_rng(0), []
    for topic, is_negated in rng.integers(2, size=(count, 2)).tolist():
        word = rng.choice([("invoice", "refund", "payment"), ("parcel", "courier", "box")][topic])
        fillers = rng.choice(["my", "the", "is", "still", "again", "today", "please"], 4)
        rows.append(
            (" ".join(rng.permutation([word, "never" if is_negated else "so", *fillers])), topic ^ is_negated)
        )
    return rows


def corpus_of(rows):
    texts, labels = zip(*rows, strict=True)
    coding, targets = LabelCoding.fit(labels)
    return Corpus.in_memory({"minilm": Embedding()}, list(texts), coding.task, targets, 0)


def held_out_scores(corpus, **params):
    fit = np.arange(len(corpus.part)) >= 60
    features = FittedFeatures(corpus, fit)
    [(_, scorer)] = fit_points(
        features, Sweep(features=["minilm"], learner="finetune", params=params, grid={}), [{}]
    )
    return score_rows(scorer, features, ~fit).values


def test_an_interrupted_fit_goes_on_from_its_last_epoch_to_the_same_model_on_any_cores(tmp_path, monkeypatch):
    from textsweep.learners.finetune import Tuner

    corpus, steps, step = corpus_of(tickets(60 + 96)), [], Tuner._step
    undisturbed = held_out_scores(corpus)

    def interrupted_once(*arguments):
        steps.append(len(steps))
        if len(steps) == 5:  # the second step of the second epoch
            raise KeyboardInterrupt
        step(*arguments)

    monkeypatch.setattr(Tuner, "_step", interrupted_once)
    monkeypatch.setenv(THREADS_VARIABLE, "1")
    with pytest.raises(KeyboardInterrupt):
        held_out_scores(replace(corpus, checkpoints=tmp_path))
    assert np.array_equal(held_out_scores(replace(corpus, checkpoints=tmp_path)), undisturbed)
    assert len(steps) == 5 + 3


def test_tuning_learns_several_labels_a_row():
    corpus = corpus_of([(text, [label] + [2] * ("again" in text)) for text, label in exclusive_or(460)])
    truth = corpus.targets[np.arange(60)].holds(np.tile(np.arange(3), (60, 1)))
    frozen, tuned = (((held_out_scores(corpus, epochs=own) > 0) == truth).all(1).mean() for own in (0, 5))
    assert frozen < 0.9 < tuned


def test_best_learns_what_frozen_vectors_miss_and_its_model_needs_no_pytorch(tmp_path):
    rows = exclusive_or(420)
    config = {
        "datasets": {"toy": {"path": "data/toy.csv", "text": "text", "label": "label"}},
        "effort": "best",
        "baseline": {"features": "words", "learner": "svm"},
        "features": {
            "words": {"kind": "hashed", "bigrams": False},
            "ngrams": {"kind": "ngrams", "max_words": 1},
        },
        "sweeps": None,
    }
    config["datasets"]["toy"]["sweeps"] = {
        "finetune": {"params": {"epochs": 6}},
        "encoder_svm": None,
        "encoder_logistic": {"grid": {"C": [1]}},
    }
    project = Project(tmp_path, config, rows)
    project.run()
    metrics = project.json("toy/metrics.json")
    assert "finetune" in [member["learner"] for member in metrics["members"]]
    assert metrics["test"]["accuracy"] > 0.95 > 0.75 > metrics["baseline"]["accuracy"]
    assert not (project.results / "toy/checkpoints").exists()

    path = project.results / "toy/model.npz"
    program = f"""
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "onnx", "huggingface_hub"]))
import textsweep
print(*textsweep.load({str(path)!r}).predict(["refund so my the is still", "refund never my the is still"]))
"""
    assert call(sys.executable, "-c", program).stdout == "0 1\n"
    assert sys.prefix.encode() not in path.read_bytes()
    words = [
        part for part in textsweep.load(path).explain("refund never my the is still").parts if part.spans
    ]
    assert max(words, key=lambda part: part.share).feature in ("refund", "never")
