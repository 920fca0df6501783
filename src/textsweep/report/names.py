"""How labels, metrics and models are called in front of people."""

import math
from collections.abc import Callable

from textsweep.model.provenance import Member
from textsweep.reading.classes import label_key
from textsweep.settings.spelling import described

METRICS = {
    "accuracy": "accuracy",
    "micro_f1": "micro F1",
    "macro_f1": "macro F1",
    "auc": "AUC",
    "log_loss": "log loss",
}
MOST_CLASSES = 80  # in a plot or a matrix; the files beside them hold all
SPLITS = {
    "random": "at random",
    "stratified": "at random within each class",
    "group": "by group",
    "order": "in order",
}


def display(names: dict[str, str]) -> Callable[[str], str]:
    by_key = {label_key(label): name for label, name in names.items()}
    return lambda label: by_key.get(label_key(label), label)


def shortened(text: str, most: int) -> str:
    """On one line. The middle gives way, since long labels tend to differ at their ends."""
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-(most - 1) // 2 :]}"


def printable(text: str) -> str:
    """For a terminal, which would obey control characters."""
    return "".join(character if character.isprintable() else "?" for character in text)


def clipped(text: str, most: int = 300) -> str:
    return text if len(text) <= most else text[:most] + "…"


def model_name(members: list[Member]) -> str:
    if len(members) > 2:
        return f"a blend of {', '.join(own.sweep for own in members[:-1])} and {members[-1].sweep}"
    names = [own.sweep + (f" ({described(own.params)})" if own.params else "") for own in members]
    return "a blend of " * (len(names) > 1) + " and ".join(names)


def with_interval(value: float, interval: list[float]) -> str:
    return f"{value:.3f} (95%: {interval[0]:.3f} to {interval[1]:.3f})"


def threshold_digits(probability: float) -> str:
    """With enough digits to be copied into --threshold, however close to 1 it is."""
    return f"{probability:.{3 - math.floor(math.log10(max(1 - probability, 1e-12)))}f}"
