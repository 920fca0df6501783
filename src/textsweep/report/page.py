"""report.html: one file that fetches nothing, and whose size does not grow with the data."""

import base64
import re
import time
from dataclasses import asdict
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from textsweep.evaluation.figures import ClassRates
from textsweep.evaluation.top_weights import TopWeight
from textsweep.files import logs
from textsweep.files.atomic import read_json, write_lines
from textsweep.model.model import Model, load
from textsweep.model.requirements import needed_libraries
from textsweep.report import advice, changes, names, sentences, winner_plots
from textsweep.report.last_run import SinceLastRun
from textsweep.report.next_effort import next_effort
from textsweep.report.opening import Opening
from textsweep.report.results import Results
from textsweep.report.sections import sections_of
from textsweep.report.thresholds import aim_rows, config_line
from textsweep.settings.data import SELECTED, sweep_folder
from textsweep.settings.spelling import described, spelled
from textsweep.training.ranking import choosing_part
from textsweep.version import versions

_LEADERS = 300
_MOST_TABLE_ROWS = 2000


def write_page(results: Results, opening: Opening, since: SinceLastRun | None) -> None:
    folder, selected = results.folder, results.folder.subfolder(SELECTED)
    winner_plots.plot_reliability(selected / "reliability.png", results.test)
    winner_plots.plot_coverage(selected / "coverage.png", results.aims)
    winner_plots.plot_learning_curve(
        selected / "learning_curve.png", results.study.learning_curve, results.headline_name
    )

    model, leaderboard = load(folder / "model.npz"), read_json(selected / "leaderboard.json")
    class_changes = (
        changes.class_changes(since.comparison, results.named) if since and since.comparison else ()
    )
    page, rates = _templates(results).get_template("page.html"), results.metrics["test"]["classes"]
    variables = {
        "results": results,
        "name": folder.path.name,
        "opening": opening,
        "since": since,
        "class_changes": list(class_changes),
        "mistakes": sections_of(results.split.task).mistakes(results, model),
        "listed": (listed := _listed_classes(results)),
        "weakest_first": sorted(listed, key=lambda label: _strength(rates[label])),
        "aim_rows": aim_rows(results.aims),
        "config_line": config_line(results.aims),
        "next_effort": next_effort(results),
        "libraries": needed_libraries(model),
        "encoders": _encoders(model),
        "speed": _texts_per_second(model, results),
        "strongest": _strongest(selected / "weights.json"),
        "leaderboard": leaderboard[:_LEADERS],
        "points": len(leaderboard),
        "shown_figures": _shown_figures(results),
        "plots": _sweep_plots(results),
        "settings": _settings(results),
        "versions": versions(),
        "checksums": read_json(folder / "corpus/checksums.json"),
        "costs": logs.costs(folder.path / "logs"),
    }
    write_lines(folder / "report.html", [page.render(vars(results) | variables)])


def _templates(results: Results) -> Environment:
    loader = PackageLoader(__package__)
    pages = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    pages.globals |= {"advice": advice, "names": names, "sentences": sentences}
    pages.filters |= {
        "label": results.named,
        "figure": _figure,
        "count": "{:,}".format,
        "counted": names.counted,
        "percent": names.percent,
        "clipped": names.clipped,
        "described": described,
        "with_code": _with_code,
        "breakable": lambda text: escape(text).replace("_", Markup("_<wbr>")),
        "image": lambda name: _embedded(results.folder / name),
    }
    return pages


def _with_code(sentence: str) -> Markup:
    """What stands between backticks is set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(sentence))))


def _encoders(model: Model) -> list[str]:
    found = []
    for name, encoder in model.scorer.encoders.items():
        if transformer := getattr(encoder, "transformer", None):
            revision = f" at {transformer.origin.revision[:10]}" if transformer.origin.revision else ""
            found.append(
                f"{transformer.origin.model}{revision}, {'fine-tuned' if '.tuned.' in name else 'frozen'}"
            )
    return found


def _strength(rates: ClassRates) -> tuple:
    """Orders classes by F1, and those of equal F1 by their rows, the most first. Untested ones come last."""
    return not rates["support"], rates["f1"], -rates["support"]


def _listed_classes(results: Results) -> list[str]:
    """Those that get a row in the tables by class: all, or of very many the largest in test."""
    sizes = pd.Series(results.test.targets.counts)
    return list(results.classes.subset(sizes.nlargest(_MOST_TABLE_ROWS).sort_index().index))


def _shown_figures(results: Results) -> list[str]:
    """Of the leaderboard: the figure that chooses on every part, and the others on the rows that choose."""
    metric, part = results.metrics["select_by"], choosing_part(results.winner.outcomes)
    return [name for name in results.winner.entry.figures if name.endswith(metric) or name.startswith(part)]


def _figure(value: float | None, digits: int = 3) -> str:
    return "–" if value is None else f"{value:.{digits}f}"


def _embedded(image: Path) -> str:
    return "data:image/png;base64," + base64.b64encode(image.read_bytes()).decode()


def _sweep_plots(results: Results) -> dict[str, str]:
    """Each curve that has more than a point, or else the passes."""
    sweeps = {
        name: sweep for name, sweep in results.dataset.sweeps.items() if sweep.grid or sweep.method.online
    }
    plots = {
        name: f"{sweep_folder(name)}/{'curve' if own.grid else 'passes'}.png" for name, own in sweeps.items()
    }
    return {name: file for name, file in plots.items() if file in results.folder}


def _strongest(weights: Path) -> dict[str, list[TopWeight]]:
    table = pd.DataFrame(read_json(weights), columns=TopWeight._fields).query(
        "end == 'highest' and weight > 0"
    )
    by_class = islice(table.groupby("label", sort=False), names.MOST_CLASSES)
    return {label: [TopWeight(*row) for row in rows.itertuples(index=False)] for label, rows in by_class}


def _texts_per_second(model: Model, results: Results) -> int:
    """By the processor's time, which other jobs do not add to. Rounded to two digits."""
    texts = list(islice(cycle(next(results.split.blocks("test"))), 2000))
    for count in 1, 20, 200, 2000:
        began = time.process_time()
        model.predict(texts[:count])
        if (spent := time.process_time() - began) > 0.02 and count > 1:
            break
    return int(float(np.format_float_scientific(count / spent, 1)))


def _settings(results: Results) -> dict[str, str]:
    def given(settings: Any) -> str:
        return described(
            {key: value for key, value in asdict(settings).items() if value not in (None, {}, [])}
        )

    own = results.dataset
    found = {
        "columns": given(own.columns),
        "split": given(own.split),
        "seed": str(own.seed),
        "selection": given(own.judging),
        "effort": own.effort,
    }
    optional = {"none_label": own.none_label, "max_model_mb": own.max_model_mb}
    found |= {key: spelled(value) for key, value in optional.items() if value}
    if point := results.metrics.get("operating_point"):
        found["operating_point"] = (
            f"{described(point['target'])}, saved as the threshold {names.threshold_digits(point['threshold'])}"
        )
    found |= {f"features.{name}": given(settings) for name, settings in own.features.items()}
    return found | {f"sweeps.{name}": given(sweep) for name, sweep in own.sweeps.items()}
