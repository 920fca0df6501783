"""The one next step that a summary gives."""

import re

from support import Project, small_config, tickets


def test_a_wider_grid_is_advised_only_where_it_could_change_the_result(tmp_path):
    config = small_config() | {"blend": False, "baseline": {"features": "words", "learner": "logistic"}}
    config["baseline"]["params"] = {"C": 1e-6}
    config["datasets"] = {
        name: config["datasets"]["toy"]
        | {"sweeps": {"svm": {"features": "words", "learner": "logistic", "grid": {"C": grid}}}}
        for name, grid in {"rising": [1e-4, 0.01], "level": [1, 1.1]}.items()
    }
    project = Project(tmp_path, config, tickets(2500))
    project.run(*(f"results/{name}/summary.txt" for name in config["datasets"]))
    rising, level = ((project.results / name / "summary.txt").read_text() for name in ("rising", "level"))
    assert re.search(r"next +Try higher values of C in svm", rising)
    assert "values of" not in level
