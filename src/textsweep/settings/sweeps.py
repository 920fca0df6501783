"""Checks feature sets and sweeps, and spells out their grids."""

import math
from contextlib import suppress
from dataclasses import field
from typing import Annotated, Any

from annotated_types import Interval, MinLen
from pydantic import Field

from textsweep import limits
from textsweep.errors import InputError, suggestion
from textsweep.settings import scikit
from textsweep.settings.checking import checked
from textsweep.settings.features import KINDS, Embedding, FeatureSet
from textsweep.settings.learners import LEARNERS, Effort, Sweep, Weighted, of_learner
from textsweep.settings.shipped import defaults
from textsweep.settings.types import Name, Positive, as_list, settings
from textsweep.settings.variants import feature_value


@settings
class _TypedSweep:
    features: Name | Annotated[list[Name], MinLen(1)]
    learner: Name
    params: dict[str, Any] = field(default_factory=dict)
    grid: dict[str, Any] = field(default_factory=dict)
    start_from: Name | None = None
    effort: Effort = "fast"


@settings
class _Range:
    from_: Annotated[float, Field(alias="from")]
    to: float
    step: Positive | None = None
    points: Annotated[int, Interval(ge=2, le=limits.GRID_POINTS)] | None = None
    log: bool = False

    def __post_init__(self) -> None:
        if (self.step is None) == (self.points is None) or (self.log and self.step):
            raise ValueError("a range takes either `step` or `points`, and a log range takes `points`.")
        if self.to < self.from_:
            raise ValueError("the range is empty, because `to` is below `from`. Swap them.")
        if self.log and self.from_ <= 0:
            raise ValueError("a log range must start above 0.")
        if self.step and (self.to - self.from_) / self.step >= limits.GRID_POINTS:
            raise ValueError(f"the range has over {limits.GRID_POINTS:,} points. Take a larger step.")

    def values(self) -> list[float]:
        span = self.to - self.from_
        count = self.points or math.floor(span / (self.step or 1) + 1e-9) + 1
        if self.log:
            return [
                float(f"{self.from_ * (self.to / self.from_) ** (i / (count - 1)):.4g}") for i in range(count)
            ]
        return [float(f"{self.from_ + i * (self.step or span / (count - 1)):.12g}") for i in range(count)]


def parse_features(raw: Any, key: str) -> FeatureSet:
    kind = checked(dict[str, Any], raw, key).get("kind")
    if kind is None:
        raise InputError(f"{key}.kind: this key is missing. {suggestion('', KINDS)}")
    if str(kind) not in KINDS:
        raise InputError(f"{key}.kind: {kind!r} is no kind of features. {suggestion(kind, KINDS)}")
    return checked(KINDS[str(kind)][0], raw, key)


def parse_sweep(raw: Any, key: str, features: dict[str, FeatureSet]) -> Sweep:
    typed = checked(_TypedSweep, raw, key)
    names = sorted(set(as_list(typed.features)))
    for name in names:
        if name not in features:
            raise InputError(f"{key}.features: `features` defines no {name!r}. {suggestion(name, features)}")
    axes = {name: _axis(values, f"{key}.grid.{name}") for name, values in typed.grid.items()}
    if "grid" in raw and not axes:
        raise InputError(
            f"{key}.grid: the grid is empty. Name a parameter, as in {{C: [0.1, 1]}}, or remove the key."
        )
    if math.prod(map(len, axes.values())) > limits.GRID_POINTS:
        raise InputError(f"{key}.grid: it has over {limits.GRID_POINTS:,} points. Try fewer values.")
    for name in sorted(axes.keys() & typed.params.keys()):
        raise InputError(f"{key}: {name} stands in both `params` and `grid`. Remove one.")

    def value(section: str, name: str, item: Any) -> Any:
        if "." in name and section == "params":
            raise InputError(f"{key}.params.{name}: set this under `features`, or give its values in `grid`.")
        if "." in name:
            return feature_value(name, item, {own: features[own] for own in names}, f"{key}.grid")
        if typed.learner not in LEARNERS and name != "class_weight":
            return _plain(item)
        parameters = LEARNERS[typed.learner].parameters if typed.learner in LEARNERS else Weighted
        item = {str(label): weight for label, weight in item.items()} if isinstance(item, dict) else item
        return getattr(checked(parameters, {name: item}, f"{key}.{section}"), name)

    params = {name: value("params", name, item) for name, item in sorted(typed.params.items())}
    usual = LEARNERS[typed.learner].grid if typed.learner in LEARNERS else {}
    grid = {name: values for name, values in usual.items() if name not in params}
    for name, items in axes.items():
        values = [value("grid", name, item) for item in items]
        grid[name] = [item for at, item in enumerate(values) if item not in values[:at]]
    sweep = Sweep(
        features=names,
        learner=typed.learner,
        params=params,
        grid=grid,
        start_from=typed.start_from,
        effort=typed.effort,
    )

    if sweep.learner not in LEARNERS:
        _check_scikit(sweep, key)
    if (sweep.method.needs_counts or sweep.learner.endswith("NB")) and any(
        isinstance(features[name], Embedding) for name in names
    ):
        raise InputError(
            f"{key}: {sweep.learner} needs counts, and embeddings are none. Use svm or logistic."
        )
    if sweep.method.tunes and not (len(names) == 1 and isinstance(features[names[0]], Embedding)):
        raise InputError(
            f"{key}.features: finetune trains one encoder. Name one set of the kind `embedding`."
        )
    if sweep.start_from and not sweep.method.online:
        online = ", ".join(name for name, learner in LEARNERS.items() if learner.online)
        raise InputError(
            f"{key}.start_from: only an online learner goes on from a model. Use one of {online}."
        )
    return sweep


def _axis(raw: Any, key: str) -> list[Any]:
    if isinstance(raw, dict):
        return [int(value) if value.is_integer() else value for value in checked(_Range, raw, key).values()]
    values = raw.tolist() if hasattr(raw, "tolist") else list(raw) if isinstance(raw, tuple | range) else raw
    if values is None or values == []:
        raise InputError(f"{key}: the grid is empty. Give a list such as [0.1, 1], or a range.")
    return as_list(values)


def _plain(value: Any) -> Any:
    """config.yaml is read as strings. Where no class says which type is meant, the spelling does."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if not isinstance(value, str):
        return value
    for number in int, float:
        with suppress(ValueError):
            return number(value)
    return {"true": True, "yes": True, "false": False, "no": False, "none": None}.get(value.lower(), value)


def _check_scikit(sweep: Sweep, key: str) -> None:
    """Checks names. scikit-learn checks the values only when it fits."""
    if scikit.class_name(sweep.learner) not in scikit.LINEAR_CLASSIFIERS:
        raise InputError(
            f"{key}.learner: {sweep.learner!r} is unknown. {suggestion(sweep.learner, LEARNERS)} "
            f"Or name a linear classifier of scikit-learn: {', '.join(sorted(scikit.LINEAR_CLASSIFIERS))}."
        )
    names = of_learner(sweep.params | sweep.grid).keys()
    shipped = (own for own in defaults().get("sweeps", {}).values() if own["learner"] == sweep.learner)
    if any(names <= own.get("grid", {}).keys() for own in shipped):  # which spares most runs the import
        return
    try:
        scikit.build(sweep.learner, of_learner(sweep.params | sweep.points()[0]), seed=0)
    except InputError as error:
        raise InputError(f"{key}: {error}") from None
