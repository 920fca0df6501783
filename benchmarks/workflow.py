"""Whole runs of `snakemake --cores 4`."""

from copy import deepcopy
from itertools import count
from pathlib import Path

import pandas as pd

from benchmarks.data import DATASETS, FOLDER, PUBLISHERS, Project, command, labelled
from benchmarks.learners import SVM_GRID
from benchmarks.timing import row, seconds
from textsweep.compute.parallel import thread_count
from textsweep.files import logs
from textsweep.settings.shipped import defaults


def rows():
    texts, labels = labelled("banking77")
    table = pd.DataFrame({"text": texts, "label": labels})
    table[table.label.isin(labels[:5])][:200].to_csv(FOLDER / "small.csv")
    small = Project("small", {"path": str(FOLDER / "small.csv"), "text": "text", "label": "label"}).run()
    yield row("the shipped config", "workflow", "200 messages", seconds(small.run_afresh))

    sweeps = {
        name: defaults()["sweeps"][name] for name in ("regularization", "tolerance", "naive_bayes", "svm")
    }
    sweeps["ngram_svm"] = {"features": "ngrams", "learner": "svm", "grid": {"C": SVM_GRID}}
    script = (
        Path(__file__).with_name("news_script.py"),
        DATASETS["news"]["path"],
        FOLDER,
        thread_count(),
        *PUBLISHERS,
    )
    theirs = {"scikit-learn script": seconds(lambda: command("python", *script))}
    ours = seconds(Project("news", DATASETS["news"], sweeps=sweeps).run_afresh)
    yield row(
        "five sweeps, from the zip", "workflow", "news", ours, theirs, "ours also blends, refits and reports"
    )

    news = Project(
        "news",
        DATASETS["news"] | {"group": "story"},
        sweeps=deepcopy(defaults()["sweeps"]),
    )
    yield row("the shipped config", "workflow", "news", seconds(news.run_afresh))
    yield row("nothing to do", "workflow", "news", seconds(news.run))
    values = count(2)

    def edit():
        news.config["sweeps"]["svm"]["grid"]["C"][-1] = next(values)
        news.run()

    yield row("after an edit to one grid", "workflow", "news", seconds(edit))
    yield row("the report's job", "workflow", "news", logs.costs(news.results / "logs")["report"][0])
    for name in "banking77", "imdb":
        project = Project(name, DATASETS[name])
        yield row("the shipped config", "workflow", name, seconds(project.run_afresh))
        yield row("the report's job", "workflow", name, logs.costs(project.results / "logs")["report"][0])
