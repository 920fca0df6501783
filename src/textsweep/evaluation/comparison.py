"""Two models on the same rows. Each resample judges both, so that rows on which they agree add no noise."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.evaluation.figures import Interval
from textsweep.evaluation.intervals import Z_TWO_SIDED
from textsweep.evaluation.outcome import Outcome

_CLASSES_NAMED = 5


class ClassChange(NamedTuple):
    label: str
    old_f1: float
    new_f1: float
    rows: int


@dataclass(frozen=True)
class Comparison:
    rows: int
    metric: str
    old: float
    new: float
    difference: float
    interval: Interval
    is_real: bool
    fixed: int  # rows that only the new model gets right
    broken: int
    gained: list[ClassChange]  # those with the most mistakes fewer
    lost: list[ClassChange]

    @classmethod
    def of(cls, old: Outcome, new: Outcome, units: Array) -> Self:
        """Both have the same rows and classes. With one class a row, micro F1 is the accuracy."""
        before, after = (own.resampled_counts(units)[1].total().f_score() for own in (old, new))
        difference = new.micro_f1 - old.micro_f1
        # A few rows that all lean one way show too little spread, so one more row's worth is added.
        reach = Z_TWO_SIDED * float(np.hypot((after - before).std(), 1 / len(np.unique(units))))
        mistakes = [own.counts.predicted + own.counts.actual - 2 * own.counts.hits for own in (old, new)]
        return cls(
            rows=len(new),
            metric=new.headline,
            old=old.micro_f1,
            new=new.micro_f1,
            difference=difference,
            interval=[max(-1.0, difference - reach), min(1.0, difference + reach)],
            is_real=abs(difference) > reach,
            fixed=int((new.right & ~old.right).sum()),
            broken=int((old.right & ~new.right).sum()),
            gained=_changes(old, new, mistakes[0] - mistakes[1], 1),
            lost=_changes(old, new, mistakes[1] - mistakes[0], -1),
        )

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            name: [own._asdict() for own in getattr(self, name)] for name in ("gained", "lost")
        }


def _changes(old: Outcome, new: Outcome, moved: Array, sign: int) -> list[ClassChange]:
    before, after = old.counts.f_score(), new.counts.f_score()
    ranked = (
        at
        for at in np.argsort(-moved, kind="stable")
        if moved[at] > 0 and sign * (after[at] - before[at]) > 0
    )
    return [
        ClassChange(new.classes[at], float(before[at]), float(after[at]), int(new.counts.actual[at]))
        for at in list(ranked)[:_CLASSES_NAMED]
    ]
