import numpy as np
import pytest
from scipy.stats import binomtest
from support import outcome_of

from textsweep import InputError
from textsweep.evaluation.operating import Thresholds, at_threshold, check_promise
from textsweep.model.head import Threshold
from textsweep.settings.data import OperatingPoint


def binary(second, labels):
    return outcome_of(np.log(np.c_[1 - second, second]), np.array(labels, int))


def drawn(rows, seed):
    rng = np.random.default_rng(seed)
    second = rng.beta(0.3, 0.3, rows).clip(1e-6, 1 - 1e-6)
    return binary(second, rng.random(rows) < second)


def choose(held, **target):
    point = OperatingPoint(**target)
    return Thresholds.for_target(held, np.arange(len(held)), point).require(point)


def test_figures_at_a_threshold_by_hand():
    held = binary(np.array([0.99, 0.9, 0.8, 0.7, 0.4, 0.05]), [1, 1, 0, 1, 1, 0])
    assert at_threshold(held, Threshold(0.85, "c1")) == {"precision": 1, "recall": 0.5}
    assert at_threshold(held, Threshold(0.65)) == pytest.approx({"accuracy": 0.8, "coverage": 5 / 6})


@pytest.mark.parametrize("target", [{"accuracy": 0.9}, {"precision": 0.9, "label": "C1"}])
def test_an_assured_target_holds_on_fresh_rows(target):
    fresh, choices = drawn(50_000, 999), [choose(drawn(400, seed), **target) for seed in range(150)]
    reached = [next(iter(at_threshold(fresh, own.threshold).values())) for own in choices if own.is_assured]
    assert len(reached) > 100
    assert np.mean(np.array(reached) >= 0.9) >= 0.88
    assert np.median(reached) < 0.95  # nor is it bought by answering next to nothing


def test_too_few_rows_give_the_level_that_they_assure_and_the_rows_needed():
    held = binary(np.linspace(0.99, 0.6, 30), [1] * 20 + [0, 1] * 5)
    choice = choose(held, accuracy=0.99)
    assert not choice.is_assured
    assert at_threshold(held, choice.threshold) == pytest.approx({"accuracy": 1, "coverage": 2 / 3})
    assert choice.assured == pytest.approx(binomtest(20, 20).proportion_ci(0.9, "wilson").low)
    needed = Thresholds(held, np.arange(30)).rows_needed(0.99)
    more = held[np.arange(needed + 30) % 30]
    assert choose(more, accuracy=0.99).is_assured
    assert not choose(more[: int(0.8 * needed)], accuracy=0.99).is_assured


def test_copies_assure_nothing_more():
    held = binary(np.linspace(0.99, 0.6, 30), [1] * 20 + [0, 1] * 5)
    copies = np.arange(3000) % 30
    assert not Thresholds(held[copies], copies).choose(0.99).is_assured


def test_a_target_out_of_reach_stops_with_the_best_that_can_be_had():
    held = binary(np.linspace(0.99, 0.6, 100), [1, 1, 1, 0] * 25)
    with pytest.raises(
        InputError, match=r"no threshold reaches 95.0% accuracy.*best that can be had is 75.8%"
    ):
        choose(held, accuracy=0.95)


@pytest.mark.parametrize(("right", "holds"), [(77, False), (84, True), (90, True)])
def test_a_promise_holds_unless_new_rows_fall_short_of_it_by_more_than_chance(right, holds):
    fresh = binary(np.full(500, 0.9), np.arange(500) % 100 < right)
    check = check_promise(fresh, Threshold(0.8, promise=0.85), np.arange(500))
    assert (check["reached"], check["holds"]) == (pytest.approx(right / 100), holds)
    assert check["interval"] == pytest.approx(binomtest(5 * right, 500).proportion_ci(method="wilson"))
