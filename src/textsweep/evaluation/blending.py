"""Sums models of several sweeps, adding one at a time while the held-out log loss falls."""

from collections.abc import Iterator

import numpy as np

from textsweep.evaluation.calibration import fit_scales
from textsweep.evaluation.metrics import Outcome
from textsweep.sparse import Array

_MOST_MEMBERS = 4
_LEAST_GAIN = 0.005  # each member costs time in prediction, and a small gain on valid is luck


def mixed(scales: dict[str, float], scores: dict[str, Array]) -> Array:
    return np.sum([np.float32(scale) * scores[name] for name, scale in scales.items()], axis=0)


def blends(held: dict[str, Array], labels: Array) -> Iterator[dict[str, float]]:
    """Ever larger blends, each as the scale of its sweeps' scores."""

    def tried(names: list[str]) -> tuple[float, dict[str, float]]:
        fitted = fit_scales([held[name] for name in names], labels)
        scales = {name: float(f"{scale:.6g}") for name, scale in zip(names, fitted, strict=True)}
        scores = mixed(scales, held)
        learned = np.isfinite(scores[np.arange(len(labels)), labels])
        return Outcome(scores, labels, 1)[learned].log_loss if learned.any() else 0, scales

    chosen, loss = dict[str, float](), np.inf
    while len(chosen) < min(len(held), _MOST_MEMBERS):
        candidates = (tried([*chosen, name]) for name in held if name not in chosen)
        lower, scales = min(candidates, key=lambda candidate: candidate[0])
        if lower >= (1 - _LEAST_GAIN) * loss:
            return
        chosen, loss = scales, lower
        if len(chosen) > 1:
            yield chosen
