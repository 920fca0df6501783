"""report.html: one file that fetches nothing, and whose size does not grow with the data."""

import base64
import time
from contextlib import suppress
from dataclasses import asdict
from itertools import cycle, islice, permutations
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from textsweep import joblog
from textsweep.evaluation.folder import ModelFolder
from textsweep.evaluation.metrics import Outcome
from textsweep.evaluation.operating import UnreachableError, at_threshold, choose_threshold
from textsweep.evaluation.ranking import described
from textsweep.evaluation.selection import chooser
from textsweep.model.file import load
from textsweep.model.model import Model
from textsweep.reading.classes import Classes
from textsweep.report import curves, examples, findings, names
from textsweep.report.classes import MOST_CLASSES, most_confused
from textsweep.report.results import Results
from textsweep.settings.data import OperatingPoint, sweep_folder
from textsweep.sparse import Array
from textsweep.storage import read_json, write_lines
from textsweep.version import versions

_LEADERS = 300
_AIMS = 0.9, 0.95, 0.98, 0.99


def write_page(results: Results) -> None:
    folder, selected = results.folder, ModelFolder(results.folder / "selected", results.parts)
    outcomes = selected.outcomes()
    held, test, model = chooser(outcomes), selected.outcomes("refitted")["test"], load(folder / "model.npz")
    curves.reliability_plot(selected.path / "reliability.png", test)
    curves.coverage_plot(
        selected.path / "coverage.png", {"cv" if "cv" in outcomes else "valid": held, "test": test}
    )
    curves.learning_plot(selected.path / "learning_curve.png", results.study["learning_curve"])

    pages = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {
        "label": lambda label: names.shortened(results.shown(label), 120),
        "figure": _figure,
        "count": "{:,}".format,
        "percent": lambda value: "–" if value is None else f"{value:.1%}",
        "clipped": examples.clipped,
        "image": lambda name: _embedded(folder / name),
    }
    leaderboard, confused = read_json(selected.path / "leaderboard.json"), most_confused(test.confusion)
    page = pages.get_template("page.html").render(
        vars(results),
        name=folder.name,
        classes=results.classes,
        winner=names.model_name(results.metrics["members"]),
        chosen_by=names.METRICS[results.metrics["select_by"]],
        split_by=names.SPLITS[results.parts.by],
        findings=list(filter(None, [findings.operating_point(results), *findings.findings(results)])),
        more_labels=findings.more_labels(results),
        plots=_sweep_plots(results),
        leaderboard=leaderboard[:_LEADERS],
        points=len(leaderboard),
        confused=confused.tolist(),
        commonest=_commonest_mistakes(test.confusion, confused),
        cell_texts=examples.cell_texts(results, test, confused),
        mistakes=examples.mistakes(results, test, model),
        strongest=_strongest(selected.path),
        thresholds=_thresholds(held, test, results.classes),
        speed=_texts_per_second(model, results),
        megabytes=(folder / "model.npz").stat().st_size / 1e6,
        settings=_settings(results),
        versions=versions(),
        checksums=read_json(folder / "corpus" / "checksums.json"),
        costs=joblog.costs(folder / "logs"),
    )
    write_lines(folder / "report.html", [page])


def _figure(value: float | None, digits: int = 3) -> str:
    return "–" if value is None else f"{value:.{digits}f}"


def _embedded(image: Path) -> str:
    return "data:image/png;base64," + base64.b64encode(image.read_bytes()).decode()


def _sweep_plots(results: Results) -> dict[str, str]:
    """Each curve that has more than a point, or else the passes."""
    plots = {
        name: f"{sweep_folder(name)}/{'curve' if len(sweep.points()) > 1 else 'passes'}.png"
        for name, sweep in results.dataset.sweeps.items()
    }
    return {name: file for name, file in plots.items() if (results.folder / file).exists()}


def _commonest_mistakes(confusion: Array, shown: Array) -> list[tuple[int, int]]:
    cells = [(row, column) for row, column in permutations(shown.tolist(), 2) if confusion[row, column]]
    return sorted(cells, key=lambda cell: -confusion[cell])[:6]


def _strongest(folder: Path) -> dict[str, list[dict[str, Any]]]:
    found: dict[str, list[dict[str, Any]]] = {}
    for item in read_json(folder / "weights.json"):
        if item["end"] == "highest" and item["weight"] > 0:
            found.setdefault(item["label"], []).append(item)
    return dict(islice(found.items(), MOST_CLASSES))


def _thresholds(held: Outcome, test: Outcome, classes: Classes) -> list[dict[str, Any]]:
    chosen = {}
    for aim in _AIMS:
        with suppress(UnreachableError):
            chosen[aim] = choose_threshold(
                held, np.arange(len(held.labels)), OperatingPoint(accuracy=aim), classes
            ).threshold
    return [
        {"aim": aim, "threshold": own.probability} | at_threshold(test, own, classes)
        for aim, own in chosen.items()
        if own
    ]


def _texts_per_second(model: Model, results: Results) -> int:
    """By the processor's time, which other jobs do not add to. Rounded to two digits."""
    texts = list(islice(cycle(next(results.parts.blocks("test"))), 2000))
    for count in 1, 20, 200, 2000:
        began = time.process_time()
        model.predict(texts[:count])
        if (spent := time.process_time() - began) > 0.02 and count > 1:
            break
    return int(float(np.format_float_scientific(count / spent, 1)))


def _settings(results: Results) -> dict[str, str]:
    def given(settings: Any) -> str:
        return described({key: value for key, value in asdict(settings).items() if value not in (None, {})})

    own = results.dataset
    found = {
        "columns": given(own.columns),
        "split": given(own.split),
        "seed": str(own.seed),
        "selection": given(own.judging),
    }
    found |= {f"features.{name}": given(settings) for name, settings in own.features.items()}
    return found | {f"sweeps.{name}": given(sweep) for name, sweep in own.sweeps.items()}
