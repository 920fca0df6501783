"""The threshold that each aim would get, and what it gives. The report looks an aim up here."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.evaluation.operating import Thresholds, at_threshold, intervals_at, trade_off
from textsweep.evaluation.outcome import Outcome
from textsweep.model.head import Threshold

_LEVELS = (*range(10, 500, 10), *range(500, 1001))  # in thousandths
_CURVE_POINTS = 200


class Gives(NamedTuple):
    """A threshold, the level that held-out rows assure, and two figures on test, each with its interval."""

    threshold: float
    assured: float
    quality: list[float | None]
    reach: list[float | None]


@dataclass(frozen=True)
class Aims:
    """selected/aims.json"""

    label: str | None  # where the aim is one label's precision
    names: list[str]  # of the quality and of the reach
    by_level: dict[str, Gives]  # by thousandths, as far as held-out rows reach
    curves: dict[str, list[list[float]]]  # the reach and the quality as the threshold falls, by part

    @classmethod
    def of(cls, thresholds: Thresholds, held_out: Outcome, test: Outcome, units: Array) -> Self:
        @cache
        def gives(probability: float, assured: float) -> Gives:
            threshold = Threshold(probability, thresholds.label)
            intervals = intervals_at(test, threshold, units)
            figures = ([value, *intervals[name]] for name, value in at_threshold(test, threshold).items())
            return Gives(
                probability, assured, *([value and round(value, 4) for value in own] for own in figures)
            )

        choices = {str(level): thresholds.choose(level / 1000) for level in _LEVELS}
        return cls(
            thresholds.label,
            list(at_threshold(test, Threshold(0, thresholds.label))),
            {level: gives(own.threshold.probability, own.assured) for level, own in choices.items() if own},
            {
                part: _curve(own, thresholds.label)
                for part, own in {"held out": held_out, "test": test}.items()
            },
        )


def _curve(outcome: Outcome, label: str | None) -> list[list[float]]:
    claims = outcome.claims_of(label) if label else outcome.claims
    _, passed, good = trade_off(*claims)
    reached = passed * good / max(claims.is_right.sum(), 1) if label else outcome.reach(passed, good)
    shown = np.unique(
        np.searchsorted(reached.round(9), np.linspace(0.05, 1, _CURVE_POINTS) * reached[-1] - 1e-9)
    )
    return [own[shown].round(4).tolist() for own in (reached, good)]
