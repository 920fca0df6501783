"""report.html: one file that fetches nothing, and whose size does not grow with the data."""

import base64
import time
from dataclasses import asdict
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from textsweep.evaluation.top_weights import TopWeight
from textsweep.files import logs
from textsweep.files.atomic import read_json, write_lines
from textsweep.model.model import Model, load
from textsweep.report import findings, names, winner_plots
from textsweep.report.last_run import SinceLastRun
from textsweep.report.next_effort import next_effort
from textsweep.report.results import Results
from textsweep.report.sections import sections_of
from textsweep.settings.data import SELECTED, sweep_folder
from textsweep.settings.spelling import described
from textsweep.version import versions

_LEADERS = 300
_MOST_TABLE_ROWS = 2000


def write_page(results: Results, since: SinceLastRun | None) -> None:
    folder, selected = results.folder, results.folder.subfolder(SELECTED)
    winner_plots.plot_reliability(selected / "reliability.png", results.test)
    winner_plots.plot_coverage(selected / "coverage.png", results.aims)
    winner_plots.plot_learning_curve(
        selected / "learning_curve.png", results.study.learning_curve, results.headline_name
    )

    model, leaderboard = load(folder / "model.npz"), read_json(selected / "leaderboard.json")
    page = (
        _templates(results)
        .get_template("page.html")
        .render(
            vars(results),
            results=results,
            name=folder.path.name,
            listed=_listed_classes(results),
            winner_name=names.model_name(results.winner.members),
            chosen_by=names.METRICS[results.metrics["select_by"]],
            split_by=names.SPLITS[results.split.by],
            without_copies=findings.without_copies(results),
            findings=list(
                filter(
                    None,
                    [
                        *findings.findings(results),
                        findings.none_of_these(results),
                        findings.operating_point(results),
                    ],
                )
            ),
            lighter_winner=findings.lighter_winner(results),
            next_effort=next_effort(results),
            cuts=findings.cut_sweeps(results),
            more_labels=findings.more_labels(results),
            plots=_sweep_plots(results),
            leaderboard=leaderboard[:_LEADERS],
            points=len(leaderboard),
            mistakes=sections_of(results.split.task).mistakes(results, model),
            strongest=_strongest(selected / "weights.json"),
            since=since,
            speed=_texts_per_second(model, results),
            megabytes=(folder / "model.npz").stat().st_size / 1e6,
            settings=_settings(results),
            versions=versions(),
            checksums=read_json(folder / "corpus/checksums.json"),
            costs=logs.costs(folder.path / "logs"),
        )
    )
    write_lines(folder / "report.html", [page])


def _templates(results: Results) -> Environment:
    loader = PackageLoader(__package__)
    pages = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    pages.filters |= {
        "label": lambda label: names.shortened(results.shown(label), 120),
        "figure": _figure,
        "count": "{:,}".format,
        "percent": lambda value: "–" if value is None else f"{value:.1%}",
        "threshold": names.threshold_digits,
        "clipped": names.clipped,
        "image": lambda name: _embedded(results.folder / name),
    }
    return pages


def _listed_classes(results: Results) -> list[str]:
    """Those that get a row in the tables by class: all, or of very many the largest in test."""
    sizes = pd.Series(results.test.targets.counts)
    return list(results.classes.subset(sizes.nlargest(_MOST_TABLE_ROWS).sort_index().index))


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
