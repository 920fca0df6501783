"""The learners. A new learner is a class and a row here, and a function in `textsweep.learners`."""

from dataclasses import dataclass, field
from itertools import product
from typing import Annotated, Any, Literal

from annotated_types import Interval

from textsweep.settings.types import Count, Natural, Positive, settings

Passes = Annotated[int, Interval(ge=1, le=10_000)]
ClassWeight = Literal["none", "balanced"] | dict[str, Positive] | None
Effort = Literal["fast", "better", "best"]
Parameters = dict[str, Any]  # of a learner, by name


@settings
class Weighted:
    class_weight: ClassWeight = None


@settings
class Logistic(Weighted):
    C: Positive = 1.0
    tol: Positive = 1e-4


@settings
class Svm(Weighted):
    C: Positive = 1.0
    tol: Positive = 0.2
    name_weight: Annotated[float, Interval(ge=0)] = 2.5


@settings
class NbSvm(Svm):
    alpha: Positive = 1.0
    power: Positive = 0.5


@settings
class NaiveBayes(Weighted):
    alpha: Positive = 1.0


@settings
class Perceptron(Weighted):
    passes: Passes = 80
    learning_rate: Positive = 0.1
    threshold: float = 0.5
    errors_satisfied: Natural = 0
    random_init: bool = False


@settings
class AveragedPerceptron(Weighted):
    passes: Passes = 10


@settings
class OnlineLogistic(Weighted):
    passes: Passes = 10
    learning_rate: Positive = 0.1


@settings
class Finetune(Weighted):
    epochs: Annotated[int, Interval(ge=0, le=100)] = 2
    learning_rate: Positive = 3e-4
    frozen: Annotated[float, Interval(ge=0, lt=1)] = 0.34
    tokens: Count = 2_000_000
    C: Positive = 10.0


@dataclass(frozen=True)
class Learner:
    function: str  # module and name in `textsweep.learners`
    parameters: type
    online: bool = False  # streams the rows, and can go on from a saved model
    tunes: bool = False  # trains its feature set's encoder too
    counts_once: bool = False  # needs one look at the rows
    needs_counts: bool = False  # takes no negative feature values
    copies: int = 4  # of the weights, held in memory at once
    sparse_function: str | None = None  # for many classes, if it has one whose work does not grow with them
    sparse_work_per_point: float = 1500  # about the nanoseconds that a byte of text takes there
    work: float = 8  # otherwise, about the nanoseconds that a byte of text and a class take: for a fit,
    work_per_point: float = 2  # and for each point of its grid
    grid: dict[str, list[Any]] = field(default_factory=dict)  # swept unless the user sets them

    @property
    def streams(self) -> bool:
        return self.online or self.counts_once


_TEN_PASSES: dict[str, list[Any]] = {"passes": list(range(1, 11))}

LEARNERS = {
    "logistic": Learner("logistic.fit", Logistic, copies=14, work=15, work_per_point=1.5),
    "svm": Learner("svm.fit", Svm, copies=19, sparse_function="sampled_svm.fit"),
    "nb_svm": Learner("svm.fit", NbSvm, needs_counts=True, copies=21, sparse_function="sampled_svm.fit"),
    "naive_bayes": Learner(
        "naive_bayes.fit",
        NaiveBayes,
        counts_once=True,
        needs_counts=True,
        copies=8,
        sparse_function="sparse_bayes.fit",
        sparse_work_per_point=700,
    ),
    "perceptron": Learner("perceptron.fit_classic", Perceptron, online=True),
    "averaged_perceptron": Learner(
        "perceptron.fit_averaged", AveragedPerceptron, True, copies=8, grid=_TEN_PASSES
    ),
    "online_logistic": Learner("adagrad.fit", OnlineLogistic, online=True, copies=6, grid=_TEN_PASSES),
    "finetune": Learner("finetune.Tuner", Finetune, tunes=True, copies=14, work=0, work_per_point=1),
}
SCIKIT_LEARN = Learner("scikit.fit", dict, copies=8, work=0, work_per_point=4)


@settings
class Variant:
    """Values of the feature settings in a grid, and the feature sets that have them."""

    point: Parameters
    features: list[str]


def of_learner(parameters: Parameters) -> Parameters:
    """Without the settings of feature sets, which are written SET.KEY."""
    return {name: value for name, value in parameters.items() if "." not in name}


@settings
class Sweep:
    features: list[str]
    learner: str
    params: Parameters
    grid: dict[str, list[Any]]
    start_from: str | None = None
    effort: Effort = "fast"  # the lowest at which it runs
    variants: list[Variant] = field(default_factory=list)  # where the grid varies a feature set

    @property
    def method(self) -> Learner:
        return LEARNERS.get(self.learner, SCIKIT_LEARN)

    def points(self) -> list[Parameters]:
        names = sorted(self.grid)
        return [
            dict(zip(names, values, strict=True)) for values in product(*map(self.grid.__getitem__, names))
        ]

    def features_at(self, point: Parameters) -> list[str]:
        return next(
            (own.features for own in self.variants if own.point.items() <= point.items()), self.features
        )

    @property
    def feature_choices(self) -> list[list[str]]:
        """The feature sets that its points learn from, side by side."""
        return [own.features for own in self.variants] or [self.features]

    @property
    def all_features(self) -> list[str]:
        return sorted({name for names in self.feature_choices for name in names})
