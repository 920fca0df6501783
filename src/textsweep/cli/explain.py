"""Prints a score's parts."""

from argparse import Namespace

from textsweep.errors import InputError
from textsweep.model.model import load
from textsweep.reading.cleaning import clean_text


def run(arguments: Namespace) -> None:
    if (top := arguments.top_k) < 1:
        raise InputError(f"--top-k must be 1 or more, but it is {top}.")
    found = load(arguments.model).explain(clean_text(arguments.text), arguments.label)
    print(f"{found.label}: probability {found.probability:.4f}, score {found.score:+.4f}")
    for feature, share, _ in found.parts[:top]:
        print(f"{share:+.4f}\t{feature}")
    if rest := found.parts[top:]:
        print(f"{sum(part.share for part in rest):+.4f}\t‹{len(rest):,} more›")
