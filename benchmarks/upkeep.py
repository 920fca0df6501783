"""The time of what follows a first run, on a small and a large input. No peer does the same work."""

import sys
from contextlib import redirect_stdout
from functools import partial
from itertools import count

import pandas as pd

import textsweep
from benchmarks.data import DATASETS, FOLDER, Project, command, labelled
from benchmarks.timing import race, spelled
from textsweep.files import logs


def rows():
    table = pd.DataFrame(dict(zip(["title", "category"], labelled("all-news"), strict=True)))
    project = Project("news", DATASETS["news"] | {"none_label": "m", "predict": str(FOLDER / "new.csv")})
    old, new = project.results / "baseline/model.npz", project.results / "model.npz"
    for size in 1000, len(table):
        table[:size].to_csv(file := FOLDER / "new.csv", index=False)
        given, costs = f"{size:,} headlines", logs.costs(project.run().results / "logs")
        for work, arguments in {"compare": (old, new, file), "drift": (new, file)}.items():
            yield race(work, "command", given, partial(command, "textsweep", work, *arguments, codes=(0, 3)))
        row = race(
            "predict, with `none_label`", "Python", given, partial(textsweep.load(new).predict, table[:size])
        )
        yield row
        job = {
            "work": "`to_label.tsv`",
            "through": "workflow",
            "textsweep": spelled(costs["to_label"].seconds),
        }
        yield row | job
    folders = (FOLDER / f"run-{number}" for number in count())

    def run(frame):
        with redirect_stdout(sys.stderr):  # the progress bar
            return textsweep.run(frame, "title", "category", next(folders))

    for size in 200, 20_000:
        yield race("`textsweep.run`", "Python", f"{size:,} headlines", partial(run, table[:size]))
