"""The page and the summary. As the last job, it also removes the results of what has left the config."""

from pathlib import Path

from textsweep.report.page import write_page
from textsweep.report.results import Results
from textsweep.report.summary import summary
from textsweep.settings.data import BASELINE, Dataset
from textsweep.storage import clear, write_lines


def run(folder: Path, dataset: Dataset, logs: list[str]) -> None:
    kept = {
        "sweeps": set(dataset.sweeps) - {BASELINE},
        "features": set(dataset.features),
        "logs": {f"{log}.log" for log in logs},
    }
    for section, names in kept.items():
        for path in (folder / section).glob("*") if names else [folder / section]:
            if path.name not in names:
                clear(path)
    if not dataset.predict:
        for name in "predictions.csv", "predictions.json", "submission.csv":
            clear(folder / name)
    results = Results.open(folder, dataset)
    write_page(results)
    write_lines(folder / "summary.txt", summary(results))
