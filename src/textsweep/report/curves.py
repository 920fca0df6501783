"""Line plots."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from textsweep.evaluation.metrics import Outcome
from textsweep.evaluation.operating import trade_off
from textsweep.evaluation.ranking import Entry, described, is_numeric, spelled
from textsweep.learners.problem import Pass
from textsweep.report.canvas import BLUE, GREEN, GREY, ORANGE, RED, chart, legible
from textsweep.report.names import METRICS
from textsweep.settings.learners import Sweep

_STYLES: dict[str, dict[str, Any]] = {
    "train": {"color": GREY, "marker": "s", "linestyle": ":"},
    "valid": {"color": BLUE, "marker": "o"},
    "test": {"color": ORANGE, "marker": "^", "linestyle": "--"},
    "cv": {"color": GREEN, "marker": "D"},
}


def _is_geometric(values: list[float]) -> bool:
    """Whether the values are more evenly spread on a log axis."""
    if len(values) < 3 or min(values) <= 0:
        return False
    steps, factors = np.diff(sorted(values)), np.diff(np.log(sorted(values)))
    return bool(factors.std() / factors.mean() < steps.std() / steps.mean())


def _log_axis(axes: Axes, values: Sequence[float]) -> None:
    axes.set_xscale("log")
    if len(values) * max(len(f"{value:g}") for value in values) <= 44:
        axes.set_xticks(values)
    axes.xaxis.set_major_formatter(
        FuncFormatter(lambda value, _: f"{value:,.0f}" if value >= 100 else f"{value:.3g}")
    )
    axes.xaxis.set_minor_locator(NullLocator())


def sweep_curve(path: Path, name: str, sweep: Sweep, entries: list[Entry], best: int, metric: str) -> None:
    """Against the parameter with the most values. Settings of the others that did not win are drawn faintly."""
    along = max(
        sorted(sweep.grid), key=lambda key: (len(sweep.grid[key]), is_numeric(sweep.grid[key])), default=""
    )
    values = sweep.grid.get(along, [""])
    numeric = is_numeric(values)

    def place(entry: Entry) -> float:
        return entry.point[along] if numeric else values.index(entry.point.get(along, ""))

    def others(entry: Entry) -> str:
        return described({key: value for key, value in entry.point.items() if key != along})

    lines: dict[str, list[Entry]] = {}
    for entry in sorted(entries, key=place):
        lines.setdefault(others(entry), []).append(entry)
    chosen = others(entries[best])
    with chart(
        path, ", ".join(filter(None, [name, chosen])), along or "a single point", METRICS[metric]
    ) as axes:
        for part, style in _STYLES.items():
            for rest, line in lines.items() if (key := f"{part}_{metric}") in entries[0].figures else ():
                look = (
                    {"label": part, "markersize": 5 if len(line) < 20 else 2}
                    if rest == chosen
                    else {"alpha": 0.2, "markersize": 2}
                )
                axes.plot(
                    list(map(place, line)),
                    np.array([entry.figures[key] for entry in line], float),
                    **style | look,
                )
        if len(entries) > 1:
            axes.axvline(place(entries[best]), color=RED, linewidth=1, label="best")
        if not numeric:
            axes.set_xticks(
                range(len(values)), [legible(spelled(value), 48 // len(values) + 3) for value in values]
            )
            axes.set_xlim(-0.5, len(values) - 0.5)
        elif _is_geometric(values):
            _log_axis(axes, values)
        elif all(isinstance(value, int) for value in values):
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def passes_curve(path: Path, name: str, passes: Sequence[Pass]) -> None:
    numbers, seconds = range(1, len(passes) + 1), sum(record.seconds for record in passes)
    title = f"{name}: {passes[0].rows:,} rows a pass, {seconds:.2f} s in all"
    with chart(path, title, "pass", "errors") as axes:
        axes.plot(
            numbers,
            [record.errors for record in passes],
            color=BLUE,
            marker="o",
            markersize=3,
            label="each row is predicted before it is learned",
        )
        axes.set_ylim(bottom=0)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_position((0.14, 0.15, 0.72, 0.67))
        rows = passes[0].rows
        both_ways: Any = lambda errors: 1 - errors / rows, lambda share: (1 - share) * rows
        axes.secondary_yaxis("right", functions=both_ways).set_ylabel("running accuracy")


def reliability_plot(path: Path, test: Outcome) -> None:
    rows, confidence, accuracy = (values[test.reliability()[0] > 0] for values in test.reliability())
    with chart(
        path,
        f"Reliability on test: off by {test.calibration_error:.3f} on average",
        "stated probability",
        "share that is right",
    ) as axes:
        axes.plot([0, 1], [0, 1], color=GREY, linestyle=":", label="ideal")
        axes.plot(confidence, accuracy, color=BLUE, label="model (larger dots hold more rows)")
        axes.scatter(confidence, accuracy, 12 + 150 * np.sqrt(rows / rows.max()), BLUE, clip_on=False)


def coverage_plot(path: Path, outcomes: dict[str, Outcome]) -> None:
    with chart(
        path,
        "Accuracy against coverage",
        "share of texts answered, the surest first",
        "accuracy of the answers",
    ) as axes:
        for part, outcome in outcomes.items():
            _, passed, accuracy = trade_off(outcome.confidence, outcome.right)
            coverage = passed / passed[-1]
            shown = np.unique(np.searchsorted(coverage, np.linspace(0.05, 1, 200)))
            axes.plot(coverage[shown], accuracy[shown], markevery=[-1], label=part, **_STYLES[part])
        axes.set_xlim(0, 1.02)


def learning_plot(path: Path, curve: list[dict[str, Any]]) -> None:
    rows = [point["rows"] for point in curve]
    with chart(path, "Learning curve", "training rows", "accuracy on valid") as axes:
        axes.plot(rows, [point["accuracy"] for point in curve], **_STYLES["valid"])
        _log_axis(axes, rows)
