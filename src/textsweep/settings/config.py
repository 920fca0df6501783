"""Checks a whole config and merges its sections into each data set."""

import os
import re
from dataclasses import field, fields, replace
from pathlib import Path
from typing import Annotated, Any

import yaml
from annotated_types import MinLen

from textsweep.errors import InputError, suggestion
from textsweep.settings.checking import checked
from textsweep.settings.data import (
    BASELINE,
    PARTS,
    Columns,
    Dataset,
    Form,
    Judging,
    Metric,
    OperatingPoint,
    Seed,
    Source,
    Split,
    sweep_folder,
)
from textsweep.settings.effort import for_language, with_shipped_efforts, within
from textsweep.settings.features import Bow
from textsweep.settings.learners import Effort, Sweep
from textsweep.settings.shipped import defaults
from textsweep.settings.sweeps import parse_features, parse_sweep
from textsweep.settings.types import Name, Positive, as_list, settings
from textsweep.settings.variants import with_variants
from textsweep.settings.yaml_file import as_yaml, read_yaml

NAME = r"\w[\w.-]{0,99}"
Names = Name | Annotated[list[Name], MinLen(1)]


@settings
class _Shared:
    """The keys that stand at the top level and that a data set may override."""

    seed: Seed | None = None
    effort: Effort | None = None
    select_by: Metric | None = None
    beta: Positive | None = None
    blend: bool | None = None
    max_model_mb: Positive | None = None
    split: dict[str, Any] | None = None
    features: dict[str, Any] | None = None
    baseline: dict[str, Any] | None = None
    sweeps: dict[str, Any] | None = None


TOP_LEVEL_KEYS = [item.name for item in fields(_Shared)]


@settings
class _File(_Shared):
    datasets: Annotated[dict[str, Any], MinLen(1)]


@settings
class _Entry(_Shared, Form):
    path: Names | dict[str, Names]
    text: Names
    label: Names
    label_separator: Name | None = None
    member: Name | dict[str, Name] | None = None
    url: Name | None = None
    sha256: Name | None = None
    none_label: Name | None = None
    group: Name | None = None
    weight: Name | None = None
    keep: dict[str, Names] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    language: Name | None = None
    operating_point: dict[str, Any] | None = None
    predict: Names | dict[str, Any] | None = None
    id: Name | None = None


def load_config(given: dict[str, Any], files: list[Path]) -> dict[str, Dataset]:
    """`given` is Snakemake's `config`: from `files` (--configfile), from --config, or from a `module` statement.

    Where it names no data sets, it goes on top of config.yaml.
    """
    raw = {} if files or "datasets" in given else _read_sections(Path("config.yaml"))
    raw |= given
    for (
        file
    ) in files:  # Snakemake has turned `no` into false and `007` into 7, so its sections are read again
        retyped = yaml.safe_load(file.read_bytes()) or {}
        raw |= {
            key: own
            for key, own in _read_sections(file).items()
            if key in given and given[key] == retyped.get(key)
        }
    try:
        return parse_config(raw)
    except InputError as error:
        source = os.path.relpath(files[-1]) if files else "config" if "datasets" in given else "config.yaml"
        raise InputError(f"{source}: {error}") from None


def _read_sections(file: Path) -> dict[str, Any]:
    return checked(dict[str, Any], read_yaml(file) or {}, str(file))


def parse_config(raw: dict[str, Any]) -> dict[str, Dataset]:
    file = checked(_File, raw, "")
    # An emptied `sweeps:` means none. Any other key without a value is as good as left out.
    shared = defaults() | {key: value for key, value in raw.items() if value is not None or key == "sweeps"}
    _recipe(shared, "")
    shared["sweeps"] = with_shipped_efforts(shared["sweeps"] or {})
    return {name: _dataset(entry, shared, name) for name, entry in _named(file.datasets, "datasets")}


def _named(section: dict[str, Any] | None, key: str) -> list[tuple[str, Any]]:
    """Names become folders, also where the file system ignores letter case."""
    section, seen = {str(name): value for name, value in (section or {}).items()}, set()
    for name in section:
        if not re.fullmatch(NAME, name):
            raise InputError(f"{key}: {name!r} cannot name a folder. Use letters, digits, _ and -.")
        if name.casefold() in seen:
            raise InputError(f"{key}: {name!r} differs from another name only by letter case. Rename one.")
        seen.add(name.casefold())
    return sorted((name, value) for name, value in section.items() if value is not None)


def _merged(base: Any, override: Any, key: str = "") -> Any:
    """Key by key; null removes. A grid's ranges are replaced whole, as is an entry of another kind or learner."""
    if not (isinstance(base, dict) and isinstance(override, dict)):
        return override
    if override.get("kind", base.get("kind")) != base.get("kind"):
        base = {}
    if override.get("learner", base.get("learner")) != base.get("learner"):
        base = {name: value for name, value in base.items() if name == "features"}
    if "by" in override and override["by"] != "order":
        base = {name: value for name, value in base.items() if name not in ("column", "date_format")}
    merged = base | {
        name: value if key == "grid" else _merged(base.get(name), value, name)
        for name, value in override.items()
    }
    return {name: value for name, value in merged.items() if value is not None}


def _recipe(shared: dict[str, Any], at: str) -> tuple[Split, dict[str, Any], dict[str, Sweep]]:
    split = checked(Split, shared.get("split", {}), f"{at}split")
    features = {
        name: parse_features(raw, f"{at}features.{name}")
        for name, raw in _named(shared.get("features"), f"{at}features")
    }
    # A config with feature sets of its own need not repeat those that the shipped baseline and sweeps use.
    features = {name: parse_features(raw, name) for name, raw in defaults()["features"].items()} | features
    sweeps = {BASELINE: parse_sweep(shared.get("baseline"), f"{at}baseline", features)}
    if sweeps[BASELINE].effort != "fast":
        raise InputError(f"{at}baseline.effort: the baseline runs at every effort. Remove this key.")
    for name, raw in _named(shared.get("sweeps"), f"{at}sweeps"):
        if name in (BASELINE, "blend"):
            raise InputError(f"{at}sweeps.{name}: the leaderboard already uses this name. Rename the sweep.")
        sweeps[name] = parse_sweep(raw, f"{at}sweeps.{name}", features)
    return split, features, sweeps


def _dataset(raw: Any, shared: dict[str, Any], name: str) -> Dataset:
    key = f"datasets.{name}"
    entry = checked(_Entry, raw, key)
    merged = _merged(
        {item: shared.get(item) for item in TOP_LEVEL_KEYS},
        {item: raw[item] for item in TOP_LEVEL_KEYS if item in raw},
    )
    top = checked(_Shared, merged, key)
    split, features, sweeps = _recipe(merged, f"{key}.")
    if split.by == "group" and not entry.group:
        raise InputError(f"{key}: the split is by group, but `group` names no column. Add it.")
    effort = top.effort or "fast"
    sweeps = within(effort, sweeps)
    used = {name: features[name] for sweep in sweeps.values() for name in sweep.features}
    if entry.language:
        checked(Bow, {"language": entry.language}, f"{key}.language")
        chosen = [name for name, own in _named(top.features, key) if "model" in own]
        used = {name: for_language(own, name in chosen, entry.language) for name, own in used.items()}

    for sweep_name, sweep in sweeps.items():
        sweeps[sweep_name], varied = with_variants(
            sweep, used, f"{key}.{sweep_folder(sweep_name).replace('/', '.')}"
        )
        used |= varied
    form = {item.name: getattr(entry, item.name) for item in fields(Form)}
    sources = _sources(entry, form, key)
    inputs = [path for source in sources.values() for path in source.patterns] + [
        sweep.start_from or "" for sweep in sweeps.values()
    ]
    for path in inputs:
        if Path(path).resolve().is_relative_to(Path("results", name).resolve()):
            raise InputError(f"{key}: a run overwrites results/{name}, where {path} lies. Copy it to data/.")
    predict = {"path": entry.predict} if isinstance(entry.predict, str | list) else entry.predict
    text = as_list(entry.text)
    labels = as_list(entry.label)
    for label in labels:
        if label.casefold().strip() in (column.casefold().strip() for column in text):
            raise InputError(
                f"{key}: {label!r} is both text and label, which gives the answer away. Remove one."
            )
    point = entry.operating_point
    return Dataset(
        sources=sources,
        url=entry.url,
        sha256=entry.sha256 and entry.sha256.lower(),
        columns=Columns(
            text=text,
            label=labels if len(labels) > 1 else labels[0],
            label_separator=entry.label_separator,
            group=entry.group,
            order=split.column,
            weight=entry.weight,
            id=entry.id,
            date_format=split.date_format,
            keep={column: sorted(as_list(values)) for column, values in entry.keep.items()},
        ),
        split=replace(split, by=split.by or ("group" if entry.group else "random")),
        seed=top.seed or 0,
        features=dict(sorted(used.items())),
        sweeps=sweeps,
        judging=Judging(select_by=top.select_by or "auto", beta=top.beta),
        blend=bool(top.blend),
        max_model_mb=top.max_model_mb,
        effort=effort,
        language=entry.language or "en",
        none_label=entry.none_label,
        operating_point=None if point is None else checked(OperatingPoint, point, f"{key}.operating_point"),
        names=entry.names,
        config=as_yaml(shared | {"datasets": {name: raw}}),
        predict=None
        if predict is None
        else checked(Source, form | {"columns": None, "sheet": None} | predict, f"{key}.predict"),
    )


def _sources(entry: _Entry, form: dict[str, Any], key: str) -> dict[str, Source]:
    given: dict[str, Any] = {
        name: value for name, value in (("path", entry.path), ("member", entry.member)) if value is not None
    }
    by_part: dict[str, Any] = {name: value for name, value in given.items() if isinstance(value, dict)}
    parts = sorted({part for value in by_part.values() for part in value}) if by_part else ["all"]
    for name, value in by_part.items():
        for part in sorted(value.keys() - set(PARTS)):
            raise InputError(f"{key}.{name}.{part}: unknown key. {suggestion(part, PARTS)}")
        if "train" not in value or (name == "path" and set(parts) != value.keys()):
            raise InputError(f"{key}.{name}: name a file for `train`, and for each other part that you give.")
    if entry.url and (not isinstance(entry.path, str) or not re.match("https?://", entry.url, re.IGNORECASE)):
        raise InputError(f"{key}.url: give an http or https address, and one `path` for the file behind it.")
    if entry.sha256 and not re.fullmatch("[0-9a-fA-F]{64}", entry.sha256):
        raise InputError(f"{key}.sha256: give the 64 hexadecimal digits that `sha256sum` prints.")
    located = {part: given | {name: value.get(part) for name, value in by_part.items()} for part in parts}
    return {part: Source(**form, **place) for part, place in located.items()}
