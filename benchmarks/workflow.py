"""Whole runs of `snakemake --cores 4`, against one careful scikit-learn script."""

from pathlib import Path

from benchmarks.data import DATASETS, FOLDER, PUBLISHERS, Project, command
from benchmarks.learners import SVM_GRID
from benchmarks.timing import race
from textsweep.compute.parallel import thread_count
from textsweep.settings.shipped import defaults


def rows():
    sweeps = {
        name: defaults()["sweeps"][name] for name in ("regularization", "tolerance", "naive_bayes", "svm")
    }
    sweeps["ngram_svm"] = {"features": "ngrams", "learner": "svm", "grid": {"C": SVM_GRID}}
    script = Path(__file__).with_name("news_script.py"), DATASETS["news"]["path"], FOLDER, thread_count()
    theirs = {"scikit-learn script": lambda: command("python", *script, *PUBLISHERS)}
    news = Project("news", DATASETS["news"], sweeps=sweeps).run()
    note = "ours also blends, refits and reports"
    yield race("five sweeps, from the zip", "workflow", "news", news.run_afresh, theirs, note)
    yield race("nothing to do", "workflow", "news", news.run)
