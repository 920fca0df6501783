"""The shipped config, beside release 0.1.0's on the same libraries. It needs a clone with its history."""

import subprocess
from itertools import count
from pathlib import Path

import yaml

from benchmarks.data import DATASETS, FOLDER, Project, few_messages, megabytes
from benchmarks.timing import side_by_side, spelled
from textsweep.settings.shipped import shipped_config

RELEASE = "37afdf1"


def released_source():
    clone = FOLDER / "release"
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", Path(__file__).parents[1], clone], check=True)
    subprocess.run(["git", "-C", clone, "checkout", "--quiet", RELEASE], check=True)
    return clone / "src"


def row(title, projects, works):
    (now, then), _ = side_by_side(*works)
    disk = [megabytes(own.results.rglob("*")) for own in projects]
    model = [megabytes([own.results / "model.npz"]) for own in projects]
    return {
        "run": title,
        "time": f"{spelled(now)} ({spelled(then)})",
        "share of 0.1.0's time": f"{now / then:.2f}",
        "on disk": "{} ({})".format(*disk),
        "model": "{} ({})".format(*model),
    }


def rows():
    source, shipped, values = released_source(), yaml.safe_load(shipped_config())["datasets"], count(2)

    def both(dataset):
        return Project("a", dataset), Project("a", dataset, source=source)

    def editing(project):
        def edit():
            project.config["datasets"]["a"]["sweeps"] = {"svm": {"grid": {"C": [0.01, 0.1, 1, next(values)]}}}
            project.run()

        return edit

    small = [own.run() for own in both(few_messages())]  # which also compiles the kernels
    yield row("200 messages", small, [own.run_afresh for own in small])
    news = [own.run() for own in both(DATASETS["news"] | {"group": "story", "split": {"by": "random"}})]
    yield row("news", news, [own.run_afresh for own in news])
    yield row("news, after an edit to one grid", news, map(editing, news))
    for title, dataset in {
        "banking77": DATASETS["banking77"],
        "thucnews": DATASETS["thucnews"],
        "25,000 reviews": shipped["imdb"],
        "422,937 headlines": DATASETS["all-news"],
    }.items():
        projects = both(dataset)
        yield row(title, projects, [own.run_afresh for own in projects])
