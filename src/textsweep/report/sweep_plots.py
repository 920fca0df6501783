"""The plots of one sweep: its curve, and an online learner's passes."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.ticker import MaxNLocator

from textsweep.files.folder import Folder
from textsweep.report.canvas import BLUE, PART_STYLES, RED, chart, legible, log_axis
from textsweep.report.names import METRICS
from textsweep.settings.data import sweep_folder
from textsweep.settings.learners import Sweep
from textsweep.settings.spelling import described, is_numeric, spelled
from textsweep.training.leaderboard import read_entries
from textsweep.training.ranking import Entry


def plot_sweep(results: Folder, name: str, sweep: Sweep) -> None:
    own = results.subfolder(sweep_folder(name))
    _plot_curve(own / "curve.png", name, sweep, read_entries(results, name))
    if sweep.method.online:
        _plot_passes(own / "passes.png", name, pd.read_csv(own / "passes.tsv", sep="\t"))


def _is_geometric(values: list[float]) -> bool:
    """Whether the values are more evenly spread on a log axis."""
    if len(values) < 3 or min(values) <= 0:
        return False
    steps, factors = np.diff(sorted(values)), np.diff(np.log(sorted(values)))
    return bool(factors.std() / factors.mean() < steps.std() / steps.mean())


def _plot_curve(path: Path, name: str, sweep: Sweep, entries: list[Entry]) -> None:
    """Against the parameter with the most values. Settings of the others that did not win are drawn faintly."""
    along = max(
        sorted(sweep.grid), key=lambda key: (len(sweep.grid[key]), is_numeric(sweep.grid[key])), default=""
    )
    values = sweep.grid.get(along, [""])
    numeric, best = is_numeric(values), min(entries, key=lambda entry: entry.rank)
    metric = next(iter(best.figures)).partition("_")[2]  # the one that chooses

    def place(entry: Entry) -> float:
        return entry.point[along] if numeric else values.index(entry.point.get(along, ""))

    def others(entry: Entry) -> str:
        return described({key: value for key, value in entry.point.items() if key != along})

    lines: dict[str, list[Entry]] = {}
    for entry in sorted(entries, key=place):
        lines.setdefault(others(entry), []).append(entry)
    chosen = others(best)
    with chart(
        path, ", ".join(filter(None, [name, chosen])), along or "a single point", METRICS[metric]
    ) as axes:
        for part, style in PART_STYLES.items():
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
            _mark_points(axes, place, best, min(entries, key=lambda entry: entry.log_loss), metric)
        if not numeric:
            axes.set_xticks(
                range(len(values)), [legible(spelled(value), 48 // len(values) + 3) for value in values]
            )
            axes.set_xlim(-0.5, len(values) - 0.5)
        elif _is_geometric(values):
            log_axis(axes, values)
        elif all(isinstance(value, int) for value in values):
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def _mark_points(
    axes: Axes, place: Callable[[Entry], float], best: Entry, surest: Entry, metric: str
) -> None:
    """The best point, and the one that a blend would take where that is another."""
    marks = [(best, f"best {METRICS[metric]}", "-")]
    marks += [(surest, "best log loss, for blends", "--")] * (surest.point != best.point)
    lines = [axes.axvline(place(entry), color=RED, linewidth=1, linestyle=style) for entry, _, style in marks]
    names = [legible(f"{title}: {described(entry.point)}", 60) for entry, title, _ in marks]
    axes.add_artist(Legend(axes, lines, names, loc="best", fontsize=9, frameon=True, edgecolor="white"))


def _plot_passes(path: Path, name: str, passes: pd.DataFrame) -> None:
    rows = max(passes["rows"], default=0)
    with chart(
        path, f"{name}: {rows:,} rows a pass, {passes['seconds'].sum():.2f} s in all", "pass", "errors"
    ) as axes:
        note = "each row is predicted before it is learned"
        axes.plot(passes["pass"], passes["errors"], color=BLUE, marker="o", markersize=3, label=note)
        axes.set_ylim(bottom=0)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_position((0.14, 0.15, 0.72, 0.67))
        both_ways: Any = lambda errors: 1 - errors / (rows or 1), lambda share: (1 - share) * (rows or 1)
        axes.secondary_yaxis("right", functions=both_ways).set_ylabel("running accuracy")
