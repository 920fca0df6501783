"""Whether new texts look to a model as its held-out rows did.

A figure has moved where chance cannot explain its change, and the change is also large enough to matter. A model is
a little surer after its refit than it was on held-out rows, so only a change for the worse counts.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.evaluation.metrics import ratio
from textsweep.model.profile import Profile, Spread

_STANDARD_ERRORS = 3
_LEAST_CHANGE = {"confidence": -0.02, "abstained": 0.03, "unknown_words": 0.01}  # signed toward the worse
_LEAST_MIX_CHANGE = 0.04  # of all answers, beyond what chance moves
_DRAWS = 200


@dataclass(frozen=True)
class Signal:
    held_out: float
    now: float
    has_moved: bool


@dataclass(frozen=True)
class Drift:
    rows: int
    signals: dict[str, Signal]
    mix_change: float  # the share of answers that would have to change class for the two mixes to be equal
    mix_has_moved: bool
    mix: dict[str, list[float]]  # each class's share of the answers then and now, the largest change first

    @property
    def moved(self) -> list[str]:
        return ["class_mix"] * self.mix_has_moved + [
            name for name, own in self.signals.items() if own.has_moved
        ]

    @classmethod
    def between(cls, then: Profile, now: Profile) -> Self:
        # New rows are taken to come in groups as large as the held-out ones did.
        evidence = then.units, max(1.0, min(now.units, now.rows * then.units / then.rows))
        signals = {
            name: _signal(getattr(then, name), getattr(now, name), evidence, least)
            for name, least in _LEAST_CHANGE.items()
            if getattr(then, name)
        }
        labels = sorted(then.answers | now.answers)
        counts = np.array([[own.answers.get(label, 0) for label in labels] for own in (then, now)])
        shares = ratio(counts, counts.sum(1, keepdims=True))
        change, order = (
            np.abs(shares[1] - shares[0]).sum() / 2,
            np.argsort(-np.abs(shares[1] - shares[0]), kind="stable"),
        )
        by_chance = _chance_changes(counts.sum(0), evidence)
        least = by_chance.mean() + max(_STANDARD_ERRORS * by_chance.std(), _LEAST_MIX_CHANGE)
        mix = {labels[at]: shares[:, at].tolist() for at in order}
        return cls(now.rows, signals, float(change), bool(change > least), mix)


def _signal(then: Spread, now: Spread, evidence: tuple[float, float], least: float) -> Signal:
    error = max(then.deviation, now.deviation) * np.sqrt(1 / evidence[0] + 1 / evidence[1])
    worsening = (now.mean - then.mean) * np.sign(least)
    return Signal(then.mean, now.mean, bool(worsening > max(_STANDARD_ERRORS * error, abs(least))))


def _chance_changes(counts: Array, evidence: tuple[float, float]) -> Array:
    """Between two samples of these sizes from one mix."""
    if not counts.sum():
        return np.zeros(1)
    random = np.random.default_rng(0)
    first, second = (
        random.multinomial(round(size), counts / counts.sum(), _DRAWS) / round(size) for size in evidence
    )
    return np.abs(first - second).sum(1) / 2
