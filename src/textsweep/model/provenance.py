"""How a model was made."""

from dataclasses import dataclass, field
from typing import Any, Self

from textsweep.settings.data import Reading
from textsweep.settings.learners import LEARNERS, Parameters


@dataclass(frozen=True)
class Member:
    """One point of a sweep, and its share of a blend."""

    sweep: str
    features: list[str]
    learner: str
    params: Parameters
    scale: float = 1.0

    @property
    def is_tuned(self) -> bool:
        return self.learner in LEARNERS and LEARNERS[self.learner].tunes


@dataclass(frozen=True)
class Provenance:
    members: list[Member]
    seed: int
    reading: Reading = field(default_factory=Reading)

    @classmethod
    def from_json(cls, fields: Any) -> Self:
        return cls(
            [Member(**member) for member in fields["members"]], fields["seed"], Reading(**fields["reading"])
        )
