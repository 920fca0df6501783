"""The mistakes and the weights of the baseline or the winner. Display names reach no job that trains."""

from collections.abc import Callable
from pathlib import Path

from matplotlib.collections import PolyCollection

from textsweep.evaluation.top_weights import EACH_END, TopWeight
from textsweep.files.atomic import read_json
from textsweep.files.folder import Folder
from textsweep.report.canvas import BLUE, GREY, ORANGE, drawing, legible, legible_names
from textsweep.report.names import MOST_CLASSES, display
from textsweep.report.sections import sections_of
from textsweep.settings.data import BASELINE, PARTS
from textsweep.splitting.folder import SplitFolder
from textsweep.training.model_folder import ModelFolder

_KEY = (
    "[ing_] is characters within a word, with _ for its edge.\n"
    "‹start› and ‹end› are the ends of a text, and ‹early› is among its first words."
)


def plot_model(results: Folder, model: str, names: dict[str, str]) -> None:
    own, shown = (
        ModelFolder(results.subfolder(model), SplitFolder.open(results.subfolder("split"))),
        display(names),
    )
    outcomes, sections = (
        own.candidate("best" if model == BASELINE else "refitted").outcomes,
        sections_of(own.split.task),
    )
    for part in PARTS:
        sections.plot_mistakes(
            own.folder / f"{part}.confusion.png", f"{model}: {part}", outcomes[part], shown
        )
    _plot_weights(
        own.folder / "weights.png", [TopWeight(*row) for row in read_json(own.folder / "weights.json")], shown
    )


def _plot_weights(path: Path, weights: list[TopWeight], shown: Callable[[str], str]) -> None:
    """A panel per class, all on one pair of axes, which stays quick with many classes."""
    panels: dict[str, list[TopWeight]] = {}
    for item in weights:
        panels.setdefault(item.label, []).append(item)
    labels = list(panels)[:MOST_CLASSES]
    across = min(len(labels), 4 if len(labels) <= 12 else 8) or 1
    down, lines = -(-len(labels) // across) or 1, 2 * EACH_END + 3
    with drawing(path, 3.3 * across + 0.2, 0.17 * lines * down + 0.85, (0.1, 0.05, 0.1, 0.8)) as axes:
        axes.set(xlim=(0, across), ylim=(lines * down, 0))
        axes.set_axis_off()
        some = f" of the first {len(labels)} classes" if len(labels) < len(panels) else ""
        axes.set_title(f"The highest (blue) and lowest (orange) weights{some}", y=1, pad=34)
        axes.annotate(_KEY, (0, 1), (0, 3), "axes fraction", "offset points", size=8.5, color=GREY)
        bars, colours = [], []
        for number, (label, name) in enumerate(zip(labels, legible_names(map(shown, labels)), strict=True)):
            left, top = number % across, number // across * lines
            axes.text(left + 0.02, top + 1, name, weight="bold", size=9.5)
            longest = max(abs(item.weight) for item in panels[label]) or 1
            for item in panels[label]:
                y = top + 1 + (item.rank if item.end == "highest" else 2 * EACH_END + 1.4 - item.rank)
                end = left + 0.02 + 0.92 * abs(item.weight) / longest
                bars.append([(left + 0.02, y - 0.7), (end, y - 0.7), (end, y + 0.2), (left + 0.02, y + 0.2)])
                colours.append(BLUE if item.weight > 0 else ORANGE)
                axes.text(left + 0.03, y, f"{item.weight:+.2f}  {legible(item.feature, 30)}", size=8.5)
        axes.add_collection(PolyCollection(bars, facecolors=colours, alpha=0.35, linewidths=0), autolim=False)
