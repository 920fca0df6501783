from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax
from support import corpus_of, outcome_of, targets_of, tickets

from textsweep import InputError
from textsweep.model.provenance import Member
from textsweep.model.scores import Scores
from textsweep.settings.features import Hashed, Ngrams
from textsweep.tasks import single_label
from textsweep.training.corpus import FittedFeatures
from textsweep.training.recipe import Recipe
from textsweep.training.selection import choose_blends

TEXTS, LABELS = zip(*tickets(200, range(3)), strict=True)
FIT = np.arange(200) < 160


def recipe(*members):
    corpus = corpus_of({"a": Ngrams(), "b": Hashed()}, TEXTS, LABELS)
    return Recipe(corpus, list(members), outcome_of(np.eye(3), [0, 1, 2]).head)


def test_a_blend_takes_what_adds_evidence_at_its_true_scale():
    rng = np.random.default_rng(0)
    first, second, noise = rng.normal(size=(3, 8000, 3))
    labels = (softmax(2 * first + second, axis=1).cumsum(1) < rng.random((8000, 1))).sum(1)
    held_out = {"noise": Scores(noise), "first": Scores(first), "second": Scores(second * 10)}
    [scales] = choose_blends(single_label, held_out, targets_of(labels))
    assert scales == pytest.approx({"first": 2, "second": 0.1}, rel=0.1)


def test_a_blend_is_one_linear_model_that_scores_like_the_sum_of_its_members():
    members = Member("", ["b"], "naive_bayes", {}, 0.5), Member("", ["a", "b"], "svm", {}, 3)
    expected = sum(member.scale * recipe(member).fit(FIT).outcome(~FIT).scores.values for member in members)
    np.testing.assert_allclose(recipe(*members).fit(FIT).outcome(~FIT).scores.values, expected, atol=1e-4)


def test_features_are_fitted_on_the_chosen_rows_alone():
    corpus = corpus_of({"a": Hashed(bigrams=False)}, ["x y", "held out", "y z"], [0, 2, 1])
    assert FittedFeatures(corpus, corpus.targets.indices < 2).encoder("a").width == 3


def test_a_refit_that_falls_far_below_its_promise_is_an_error():
    sound = recipe(Member("svm", ["a"], "svm", {}))
    promised, every_row = sound.fit(FIT).outcome(~FIT), np.ones(200, bool)
    assert sound.refit(every_row, ~FIT, promised).outcome(~FIT).accuracy >= promised.accuracy
    broken = replace(sound, members=[Member("stalled", ["a"], "logistic", {"C": 1e-9})])
    with pytest.raises(
        InputError, match=rf"stalled scores 0\.\d+ on rows where it scored {promised.accuracy:.3f}"
    ):
        broken.refit(every_row, ~FIT, promised)
