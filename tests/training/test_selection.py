from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import ttest_1samp
from support import corpus_of, outcome_of, targets_of, tickets

from textsweep import InputError
from textsweep.model.provenance import Member
from textsweep.model.scores import Scores
from textsweep.settings.features import Hashed, Ngrams
from textsweep.splitting.assignment import Fold, merged_folds
from textsweep.tasks import single_label
from textsweep.tasks.task import calibrated
from textsweep.training.burdens import Burden, Weight, is_beyond_noise
from textsweep.training.corpus import FittedFeatures
from textsweep.training.ranking import make_entry
from textsweep.training.recipe import Recipe
from textsweep.training.selection import Candidate, Selector

TEXTS, LABELS = zip(*tickets(200, range(3)), strict=True)
FIT = np.arange(200) < 160


def recipe(*members):
    corpus = corpus_of({"a": Ngrams(), "b": Hashed()}, TEXTS, LABELS)
    return Recipe(corpus, list(members), outcome_of(np.eye(3), [0, 1, 2]).head)


def evidence(rows, strength, seed=0):
    """Two independent scores and noise, and labels whose true logits are 2 x the first + strength x the second."""
    rng = np.random.default_rng(seed)
    first, second, noise = rng.normal(size=(3, rows, 3))
    labels = (softmax(2 * first + strength * second, axis=1).cumsum(1) < rng.random((rows, 1))).sum(1)
    return first, second, noise, targets_of(labels)


def contest(targets, heavy=(), **scores):
    singles = {}
    for name, values in scores.items():
        outcomes = {"valid": calibrated(single_label, Scores(values), targets)}
        entry = make_entry(name, {}, outcomes, "accuracy", True)
        singles[name] = Candidate(entry, [Member(name, [], "svm", {})], outcomes)
    burdens = {name: frozenset([Burden(Weight.ENCODER, name)] * (name in heavy)) for name in scores}
    return Selector(single_label, "accuracy", burdens, np.arange(len(targets))), singles


def test_a_blend_takes_what_adds_evidence_at_its_true_scale():
    first, second, noise, targets = evidence(8000, 1)
    selector, singles = contest(targets, noise=noise, first=first, second=second * 10)
    [blend] = selector.blends(singles)
    assert {own.sweep: own.scale for own in blend.members} == pytest.approx(
        {"first": 2, "second": 0.1}, rel=0.1
    )


@pytest.mark.parametrize(
    ("strength", "heavy", "least", "most"), [(0, (), 2, 40), (0, ["second"], 0, 1), (1.5, ["second"], 38, 40)]
)
def test_a_heavy_member_joins_only_with_a_gain_beyond_noise(strength, heavy, least, most):
    joined = 0
    for seed in range(40):
        first, second, _, targets = evidence(150, strength, seed)
        selector, singles = contest(targets, heavy, first=first, second=second)
        joined += len(selector.blends(singles))
    assert least <= joined <= most


def test_a_heavy_model_that_is_no_better_hardly_ever_wins_and_a_better_one_does():
    winners = {"equal": [], "better": []}
    for seed in range(40):
        first, second, _, targets = evidence(300, 2, seed)
        for kind, rival in ("equal", second), ("better", first + second):
            selector, singles = contest(targets, ["encoder"], light=first, encoder=rival)
            winners[kind].append(selector.winner(list(singles.values())).entry.sweep)
    assert winners["equal"].count("encoder") <= 4
    assert winners["better"].count("encoder") == 40


def test_the_winner_never_ranks_below_a_candidate_that_needs_no_more():
    for seed in range(60):
        first, second, noise, targets = evidence(300, 0.7, seed)
        heavy = {"sure": first + 0.35 * second, "lucky": first + 0.35 * second + 0.3 * noise}
        selector, singles = contest(targets, light=first, **heavy)
        selector.burdens |= dict.fromkeys(heavy, frozenset([Burden(Weight.ENCODER, "shared")]))
        winner = selector.winner(list(singles.values())).entry
        assert winner.sweep == "light" or winner.rank == min(own.entry.rank for own in singles.values())


def test_beyond_noise_is_a_paired_t_test_in_which_copies_count_once():
    for gains in np.random.default_rng(0).normal(0.1, 1, (50, 400)):
        expected = ttest_1samp(gains, 0).statistic * np.sqrt(400 / 399) > 2
        assert is_beyond_noise(gains, np.arange(400)) == expected
        assert is_beyond_noise(np.tile(gains, 5), np.tile(np.arange(400), 5)) == expected


@pytest.mark.parametrize("in_order", [False, True])
def test_merged_folds_hold_out_each_row_once_and_never_fit_on_it(in_order):
    fold = np.arange(60) % 6
    folds = [Fold(fold < own if in_order else fold != own, fold == own) for own in range(1, 6)]
    merged = merged_folds(folds, 3)
    assert [sorted(set(fold[own.held_out])) for own in merged] == [[1, 2], [3, 4], [5]]
    expected = (
        [[0], [0, 1, 2], [0, 1, 2, 3, 4]] if in_order else [[0, 3, 4, 5], [0, 1, 2, 5], [0, 1, 2, 3, 4]]
    )
    assert [sorted(set(fold[own.fit])) for own in merged] == expected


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
