"""The page's plots of the winner: reliability, the price of a threshold, and the learning curve."""

from pathlib import Path

import numpy as np

from textsweep.evaluation.aims import Aims
from textsweep.evaluation.metrics import Reliability
from textsweep.evaluation.outcome import Outcome
from textsweep.report.canvas import BLUE, GREY, PART_STYLES, chart, log_axis


def plot_reliability(path: Path, test: Outcome) -> None:
    bins = Reliability.of(*test.claims)
    answers, stated, observed = (values[bins.answers > 0] for values in bins)
    title = f"Reliability on test: off by {bins.error:.3f} on average"
    with chart(path, title, "stated probability", "share that is right") as axes:
        axes.plot([0, 1], [0, 1], color=GREY, linestyle=":", label="ideal")
        axes.plot(stated, observed, color=BLUE, label="model (larger dots hold more rows)")
        axes.scatter(stated, observed, 12 + 150 * np.sqrt(answers / answers.max()), BLUE, clip_on=False)


def plot_coverage(path: Path, aims: Aims) -> None:
    """How right the answers are, against how much is answered, as the threshold falls."""
    quality, reach = aims.names
    with chart(
        path, f"{quality.capitalize()} against {reach}", f"{reach}, the surest answers first", quality
    ) as axes:
        for (part, curve), style in zip(aims.curves.items(), ("valid", "test"), strict=True):
            axes.plot(*curve, markevery=[-1], label=part, **PART_STYLES[style])
        axes.set_xlim(0, 1.02)


def plot_learning_curve(path: Path, curve: list[tuple[int, float]], metric: str) -> None:
    rows, figures = zip(*curve, strict=True)
    with chart(path, "Learning curve", "training rows", f"{metric} on valid") as axes:
        axes.plot(rows, figures, **PART_STYLES["valid"])
        log_axis(axes, rows)
