"""How labels, metrics and models are called in front of people."""

from collections.abc import Callable
from typing import Any

from textsweep.evaluation.ranking import described
from textsweep.reading.classes import label_key

METRICS = {"accuracy": "accuracy", "macro_f1": "macro F1", "auc": "AUC", "log_loss": "log loss"}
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


def model_name(members: list[dict[str, Any]]) -> str:
    if len(members) > 2:
        return (
            "a blend of " + ", ".join(item["sweep"] for item in members[:-1]) + f" and {members[-1]['sweep']}"
        )
    names = [
        item["sweep"] + (f" ({described(item['params'])})" if item["params"] else "") for item in members
    ]
    return "a blend of " * (len(names) > 1) + " and ".join(names)


def with_interval(value: float, interval: list[float]) -> str:
    return f"{value:.3f} (95%: {interval[0]:.3f} to {interval[1]:.3f})"
