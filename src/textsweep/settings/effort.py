"""`effort`: which sweeps run, and which encoder they use."""

from dataclasses import replace
from typing import Any, get_args

from textsweep.settings.features import MULTILINGUAL_ENCODER, Bow, Embedding, FeatureSet
from textsweep.settings.learners import Effort, Sweep
from textsweep.settings.shipped import defaults

EFFORTS: tuple[Effort, ...] = get_args(Effort)


def within(effort: Effort, sweeps: dict[str, Sweep]) -> dict[str, Sweep]:
    return {name: own for name, own in sweeps.items() if EFFORTS.index(own.effort) <= EFFORTS.index(effort)}


def with_shipped_efforts(sweeps: dict[str, Any]) -> dict[str, Any]:
    """Where no sweep names an effort, the shipped ones above `fast` are added, so that the one line always works."""
    if any(map(_names_effort, sweeps.values())):
        return sweeps
    return {name: own for name, own in defaults()["sweeps"].items() if _names_effort(own)} | sweeps


def _names_effort(sweep: Any) -> bool:
    return isinstance(sweep, dict) and "effort" in sweep


def for_language(settings: FeatureSet, names_model: bool, language: str) -> FeatureSet:
    """An encoder that the config names stays."""
    if isinstance(settings, Bow):
        return replace(settings, language=language)
    if isinstance(settings, Embedding) and language != "en" and not names_model:
        return replace(settings, model=MULTILINGUAL_ENCODER)
    return settings
