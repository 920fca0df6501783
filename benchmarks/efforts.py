"""Test scores at each effort, with the shipped config. A run goes on from the one below, so their times add up."""

from benchmarks.data import DATASETS, Project
from benchmarks.timing import timed
from textsweep.files import logs


def rows():
    for name in "news-by-id", "banking77", "trec", "thucnews", "goemotions", "imdb":
        project, spent, found = Project(name, DATASETS[name]), 0, {"data": name}
        for effort in "fast", "better", "best":
            project.config["effort"] = effort
            spent += timed(project.run)[0]
            test = project.test_figures()
            score = test["macro_f1" if "precision_at" in test else "accuracy"]
            found[f"`{effort}`"] = f"{score:.3f} in {spent:,.0f} s"
        peak = max(cost.peak_mb for cost in logs.costs(project.results / "logs").values())
        size = (project.results / "model.npz").stat().st_size / 1e6
        yield found | {"largest job": f"{peak / 1000:.1f} GB", "model": f"{size:.0f} MB"}
