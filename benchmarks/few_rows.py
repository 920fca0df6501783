"""Ten rows a class of Banking77, against SetFit with the same encoder."""

import sys
from contextlib import redirect_stdout
from functools import partial

import numpy as np
import pandas as pd

from benchmarks import encoder_peers
from benchmarks.data import DATASETS, FOLDER, Project, labelled
from benchmarks.timing import spelled, timed


def rows():
    table = pd.DataFrame(dict(zip(["text", "category"], labelled("banking77"), strict=True)))
    new, truth = labelled("banking77", "test")
    dataset = DATASETS["banking77"] | {
        "path": DATASETS["banking77"]["path"] | {"train": str(FOLDER / "few.csv")}
    }
    for seed in range(3):
        few, found = table.groupby("category").sample(10, random_state=seed), {"seed": seed}
        few.to_csv(FOLDER / "few.csv", index=False)
        for effort in "better", "best":
            project = Project("few", dataset, seed=seed, effort=effort)
            spent = timed(project.run)[0]
            found[f"`{effort}`"] = f"{project.test_figures()['accuracy']:.3f} in {spelled(spent)}"
        with redirect_stdout(sys.stderr):
            spent, predict = timed(partial(encoder_peers.setfit, list(few.text), list(few.category), seed))
        yield found | {"SetFit": f"{np.mean(np.array(predict(new)) == truth):.3f} in {spelled(spent)}"}
