"""The feature sets that a grid asks for with keys such as `ngrams.max_words`.

Each is named after what it changes. `ngrams@max_words=3` has a folder of its own. `ngrams+min_count=2` has none, and
reads the tokens of the set before the plus sign.
"""

import hashlib
import re
from dataclasses import asdict, fields, replace
from typing import Any

from textsweep import limits
from textsweep.errors import InputError, listing, suggestion
from textsweep.settings.checking import checked
from textsweep.settings.features import AFTER_TOKENS, FeatureSet
from textsweep.settings.learners import Parameters, Sweep, Variant, of_learner
from textsweep.settings.spelling import spelled


def feature_value(name: str, raw: Any, features: dict[str, FeatureSet], key: str) -> Any:
    """One value of the grid's axis SET.KEY, in the type of that setting. `features` are the sweep's."""
    owner, _, setting = name.rpartition(".")
    if owner not in features:
        raise InputError(f"{key}.{name}: the sweep has no feature set {owner!r}. It has {listing(features)}.")
    known = {item.name: item.type for item in fields(features[owner]) if item.name != "kind"}
    if setting not in known:
        raise InputError(f"{key}.{name}: unknown key. {suggestion(setting, known)}")
    return checked(known[setting], raw, f"{key}.{name}")  # type: ignore[arg-type]


def with_variants(
    sweep: Sweep, features: dict[str, FeatureSet], key: str
) -> tuple[Sweep, dict[str, FeatureSet]]:
    """The sweep with its variants, and the feature sets that those need."""
    axes = {name: values for name, values in sweep.grid.items() if name not in of_learner(sweep.grid)}
    points = replace(sweep, grid=axes).points() if axes else []
    if len(points) > limits.FEATURE_VARIANTS:
        raise InputError(
            f"{key}.grid: it has over {limits.FEATURE_VARIANTS} choices of feature settings. Try fewer values."
        )
    needed, variants = dict[str, FeatureSet](), []
    for point in points:
        chains = [_varied(name, features[name], point, f"{key}.grid.{name}") for name in sweep.features]
        variants.append(Variant(point=point, features=[list(chain)[-1] for chain in chains]))
        needed |= {name: own for chain in chains for name, own in chain.items()}
    return replace(sweep, variants=variants), needed


def _varied(name: str, settings: FeatureSet, point: Parameters, key: str) -> dict[str, FeatureSet]:
    """By name: the set that holds the tokens at that point, and last the set itself. They may be one."""
    changes = {
        setting: point[f"{name}.{setting}"]
        for setting, value in asdict(settings).items()
        if point.get(f"{name}.{setting}", value) != value
    }
    late = {setting: value for setting, value in changes.items() if setting in AFTER_TOKENS[settings.kind]}
    early = {setting: value for setting, value in changes.items() if setting not in late}
    holder, final = name + _suffix("@", early), checked(type(settings), asdict(settings) | changes, key)
    return {holder: replace(settings, **early), holder + _suffix("+", late): final}


def _suffix(sign: str, changes: Parameters) -> str:
    """A value that could not stand in a folder's name goes by its hash."""

    def plain(text: str) -> str:
        return (
            text if re.fullmatch(r"[a-z0-9.-]{1,12}", text) else hashlib.sha256(text.encode()).hexdigest()[:8]
        )

    return "".join(f"{sign}{setting}={plain(spelled(value))}" for setting, value in changes.items())
