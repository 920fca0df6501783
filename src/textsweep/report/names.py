"""How labels, metrics and models are called in front of people."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from os.path import commonprefix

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


def distinctly_shortened(texts: Iterable[str], most: int) -> list[str]:
    """Texts that would be cut to the same words show the place where they differ, and failing that a number."""
    whole = [" ".join(text.split()) for text in texts]
    alike = defaultdict[str, list[str]](list)
    for text in dict.fromkeys(whole):
        alike[shortened(text, most)].append(text)
    names, taken = {}, Counter[str]()
    for name, group in alike.items():
        head, start = most // 4, len(commonprefix(group)) - most // 4  # noqa: RUF071
        for text in group:
            own = f"{text[:head]}…{clipped(text[start:], most - head - 2)}" if len(group) > 1 else name
            taken[own] += 1
            names[text] = own + f" ({taken[own]})" * (taken[own] > 1)
    return [names[text] for text in whole]


def printable(text: str) -> str:
    """For a terminal, which would obey control characters."""
    return "".join(character if character.isprintable() else "?" for character in text)


def clipped(text: str, most: int = 300) -> str:
    return text if len(text) <= most else text[:most] + "…"


def model_name(members: list[Member]) -> str:
    if len(members) > 2:
        return f"a blend of {in_words(own.sweep for own in members)}"
    names = [own.sweep + (f" ({described(own.params)})" if own.params else "") for own in members]
    return "a blend of " * (len(names) > 1) + " and ".join(names)


def with_interval(value: float, interval: list[float]) -> str:
    return f"{value:.3f} (95%: {interval[0]:.3f} to {interval[1]:.3f})"


def threshold_digits(probability: float) -> str:
    """With enough digits to be copied into --threshold, however close to 1 it is."""
    return f"{probability:.{3 - math.floor(math.log10(max(1 - probability, 1e-12)))}f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def in_words(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def _whole(share: float) -> int:
    """Out of a hundred, a share close to either end would read as none or all."""
    return 100 if 0.015 < share < 0.985 or share in (0, 1) else 1000


def out_of(share: float) -> str:
    """Such as "92 of 100"."""
    whole = _whole(share)
    return f"{min(round(share * whole), whole - (share < 1)):,} of {whole:,}"


def span_out_of(share: float, interval: list[float]) -> str:
    """That share's interval on the same scale, such as "90 to 93"."""
    return f"{math.floor(interval[0] * _whole(share)):,} to {math.ceil(interval[1] * _whole(share)):,}"


def percent(value: float | None) -> str:
    return "–" if value is None else f"{value:.1%}"


def percent_within(value: float | None, interval: Sequence[float | None]) -> str:
    return "–" if value is None else f"{value:.1%} ({interval[0]:.1%} to {interval[1]:.1%})"


def megabytes(size: float) -> str:
    return f"{size:.1f} MB" if size >= 0.95 else f"{1000 * size:.0f} kB"
