"""A comparison of two models, in words."""

from collections.abc import Callable, Iterator

from textsweep.evaluation.comparison import Comparison
from textsweep.report.names import METRICS, printable


def verdict(found: Comparison) -> str:
    low, high = (f"{100 * end:+.1f}" for end in found.interval)
    judgement = "Neither model is clearly better"
    if found.is_real:
        judgement = f"The new model is {'better' if found.difference > 0 else 'worse'}"
    return (
        f"{judgement}: {METRICS[found.metric]} went from {found.old:.3f} to {found.new:.3f}, "
        f"by {100 * found.difference:+.1f} points (95%: {low} to {high}), on {found.rows:,} rows that neither learned."
    )


def class_changes(found: Comparison, shown: Callable[[str], str]) -> Iterator[str]:
    yield f"Only the new model is right on {found.fixed:,} rows, and only the old one on {found.broken:,}."
    for title, changes in ("Gained", found.gained), ("Lost", found.lost):
        named = (f"{shown(own.label)} {own.old_f1:.2f} to {own.new_f1:.2f}" for own in changes)
        if changes:
            yield printable(f"{title} in F1: {', '.join(named)}.")
