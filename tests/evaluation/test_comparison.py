"""Telling a real change from chance: between two models, and between two sets of rows."""

import numpy as np
import pytest
from scipy.stats import ttest_rel
from support import outcome_of

from textsweep.evaluation.comparison import Comparison
from textsweep.evaluation.drift import Drift


def model_on(labels, rng, skill=2.0):
    return outcome_of((rng.normal(size=(len(labels), 4)) + skill * np.eye(4)[labels]).astype("f4"), labels)


@pytest.mark.parametrize("rows", [25, 400])
def test_equally_good_models_are_seldom_told_apart(rows):
    rng, units = np.random.default_rng(0), np.arange(rows)
    labels = units % 4
    verdicts = [
        Comparison.of(model_on(labels, rng), model_on(labels, rng), units).is_real for _ in range(100)
    ]
    assert sum(verdicts) <= 10


def test_the_interval_is_the_paired_one_and_the_classes_that_moved_are_named():
    rng, units = np.random.default_rng(0), np.arange(2000)
    old = model_on(units % 4, rng)
    new = outcome_of(old.scores.values + 2 * np.eye(4, dtype="f4")[units % 4] * [0, 0, 1, 0], units % 4)
    found = Comparison.of(old, new, units)
    expected = ttest_rel(new.right.astype(float), old.right.astype(float)).confidence_interval()
    assert found.interval == pytest.approx(tuple(expected), abs=0.003)
    assert (found.is_real, found.gained[0].label, found.lost, found.broken) == (True, "c2", [], 0)


def test_copies_are_no_more_evidence():
    rng, units = np.random.default_rng(3), np.arange(3000) % 30
    old, new = (model_on(np.arange(30) % 4, rng)[units] for _ in range(2))
    assert Comparison.of(old, new, np.arange(3000)).is_real
    assert not Comparison.of(old, new, units).is_real


def profile(rng, rows, mix=(0.4, 0.3, 0.2, 0.1), skill=2.0):
    return model_on(rng.choice(4, rows, p=mix), rng, skill).profile(np.arange(rows, dtype=np.uint64))


@pytest.mark.parametrize("rows", [10, 300, 5000])
def test_drift_is_quiet_on_rows_like_the_held_out_ones(rows):
    rng = np.random.default_rng(0)
    assert sum(bool(Drift.between(profile(rng, 500), profile(rng, rows)).moved) for _ in range(50)) <= 5


def test_drift_names_what_moved():
    rng = np.random.default_rng(0)
    then = profile(rng, 1000)
    assert Drift.between(then, profile(rng, 500, mix=(0.1, 0.3, 0.2, 0.4))).moved == ["class_mix"]
    assert "confidence" in Drift.between(then, profile(rng, 500, skill=1)).moved
