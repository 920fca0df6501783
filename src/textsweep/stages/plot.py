"""Heat maps and weights of the baseline or the winner. Display names reach no job that trains."""

from pathlib import Path

from textsweep.report.classes import heat_map, weights_plot
from textsweep.report.names import display
from textsweep.settings.data import BASELINE, PARTS
from textsweep.storage import read_json


def run(folder: Path, model: str, names: dict[str, str]) -> None:
    metrics, shown = (
        read_json((folder / model if model == BASELINE else folder) / "metrics.json"),
        display(names),
    )
    for part in PARTS:
        labels = list(map(shown, metrics[part]["classes"]))
        heat_map(
            folder / model / f"{part}.confusion.png", f"{model}: {part}", labels, metrics[part]["confusion"]
        )
    weights_plot(folder / model / "weights.png", read_json(folder / model / "weights.json"), shown)
