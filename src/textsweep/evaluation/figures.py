"""The shape of metrics.json, which docs/results.md describes."""

from typing import NotRequired, TypedDict

Interval = list[float]  # the ends of a 95% interval


class Rates(TypedDict):
    precision: float
    recall: float
    f1: float
    f_beta: NotRequired[float]


class ClassRates(Rates):
    support: int


class Summary(TypedDict, total=False):
    """A task's headline figure and macro F1, with intervals where the rows are a test."""

    rows: int
    accuracy: float
    accuracy_interval: Interval
    micro_f1: float
    micro_f1_interval: Interval
    macro_f1: float
    macro_f1_interval: Interval


class Figures(Summary, total=False):
    """All that is measured on one set of rows."""

    micro: Rates
    macro: Rates
    auc: float | None
    log_loss: float
    calibration_error: float
    classes: dict[str, ClassRates]
    # With one class a row
    confusion: list[list[int]] | None
    # With several labels a row
    exact_match: float
    precision_at: dict[str, float]
    intervals: dict[str, Interval]


class Majority(Summary):
    label: str


class OtherSplit(Summary):
    by: str


class CloseCopies(TypedDict):
    rows: int
    other_rows: Summary | None


class OperatingFigures(TypedDict):
    target: dict[str, float | str]
    threshold: float
    assured: float
    is_assured: bool
    rows_needed: int | None
    valid: dict[str, float | None]
    test: dict[str, float | None]
    test_intervals: dict[str, Interval]


class PromiseCheck(TypedDict):
    figure: str
    promised: float
    reached: float | None
    interval: Interval
    holds: bool


class RejectionFigures(TypedDict):
    """How a model parts the rows of its classes from those of none. A figure is null where rows of a kind lack."""

    none_rows: int
    in_scope_accuracy: float | None
    recall: float | None
    auc: float | None
    top_probability_auc: float | None


class NoneFigures(TypedDict):
    label: str
    tuned_on: str
    held_out: RejectionFigures
    test: RejectionFigures


class Size(TypedDict):
    megabytes: float
    held_out_cost: float | None  # in the headline figure, where `max_model_mb` made the rounding coarser


class ModelMetrics(TypedDict):
    """Of a sweep's best point, or of the winner."""

    members: list[dict[str, object]]
    temperature: NotRequired[float]
    converged: bool
    train: Figures
    valid: Figures
    test: Figures
    cross_validation: NotRequired[Figures]


class Metrics(ModelMetrics):
    """Of the winner."""

    task: str
    select_by: str
    split_by: str
    accounting: dict[str, object]
    majority: Majority
    baseline: Summary | None
    close_copies: CloseCopies
    other_split: OtherSplit | None
    size: Size
    operating_point: NotRequired[OperatingFigures]
    none_label: NotRequired[NoneFigures]
