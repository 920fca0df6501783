"""Time and peak memory per stage as the rows grow."""

import shutil

from benchmarks.data import DATASETS, FOLDER, Project, labelled
from benchmarks.timing import timed
from textsweep.files import logs
from textsweep.settings.shipped import defaults

ONLINE = {
    "baseline": {"features": "hashed", "learner": "averaged_perceptron"},
    "sweeps": {name: defaults()["sweeps"][name] for name in ("perceptron", "online_logistic")},
}


def copies(name, count):
    """Each copy of a text gets a word of its own, so that all are distinct. Their accuracy means nothing."""
    path, rows = FOLDER / f"{name}-{count}.tsv", list(zip(*labelled(name), strict=True))
    with path.open("w") as file:
        file.write("text\tlabel\n")
        file.writelines(f"{text} copy{copy}\t{label}\n" for copy in range(count) for text, label in rows)
    return {"path": str(path), "text": "text", "label": "label", "quote": "none"}


def table(runs):
    found = {}
    for title, project in runs.items():
        spent = timed(project.run_afresh)[0]
        costs = logs.costs(project.results / "logs")
        costs["whole run"] = spent, max(peak for _, peak in costs.values())
        found[title] = {stage: f"{time:.1f} s, {peak:,} MB" for stage, (time, peak) in costs.items()}
        if "×" not in title:
            found[title]["test accuracy"] = f"{project.test_figures()['accuracy']:.4f}"
        shutil.rmtree(project.results)
    for stage in next(iter(found.values())):
        yield {"stage": stage} | {title: stages.get(stage, "") for title, stages in found.items()}


def rows():
    yield from table(
        {
            "13,356 headlines": Project("a", DATASETS["news"]),
            "422,937 headlines": Project("a", DATASETS["all-news"]),
        }
    )
    sizes = {
        f"{count} × {title}": (name, count)
        for name, title in {"all-news": "422,937 headlines", "imdb": "25,000 reviews"}.items()
        for count in (1, 10)
    }
    yield from table({title: Project("a", copies(*size), **ONLINE) for title, size in sizes.items()})
