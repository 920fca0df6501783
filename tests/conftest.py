import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import Project, small_config, tagged_tickets, tickets, write_csv

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

AWKWARD_LABELS = ("=SUM(A1)", "<b>$x^{2}$ {0}</b>", '日本語 "a"\tb')
SCRIPT = "refund invoice payment </script><script>window.broken = 1</script> <img src=x onerror=alert(1)>"


@pytest.fixture(scope="session")
def data():
    if not (folder := os.environ.get("TEXTSWEEP_DATA")):
        pytest.skip("TEXTSWEEP_DATA names no folder of public data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """One run with every kind of stage, in a folder whose name holds a space. Tests only read it."""
    rows = [
        (text, label, f"customer {number // 3}", f"-x{number}")
        for number, (text, label) in enumerate(tickets(450, AWKWARD_LABELS))
    ]
    config = {
        "datasets": {
            "toy": {
                "path": {"train": "data/train.csv", "test": "data/test.csv"},
                "text": "text",
                "label": "label",
                "group": "customer",
                "predict": "data/new.csv",
                "id": "ticket",
                "beta": 2,
                "operating_point": {"accuracy": 0.97},
            }
        },
        "sweeps": {
            "svm": {
                "features": ["ngrams", "bow"],
                "learner": "svm",
                "grid": {"C": [0.01, 0.1], "class_weight": ["none", "balanced"]},
            },
            "ridge": {"features": "bow", "learner": "RidgeClassifier", "grid": {"alpha": [1, 10]}},
            "online": {"features": "hashed", "learner": "averaged_perceptron"},
        },
    }
    project = Project(tmp_path_factory.mktemp("finished") / "my project", config)
    mislabelled = "parcel delivery courier tracking late", AWKWARD_LABELS[0], "", "-c"
    header = ("text", "label", "customer", "ticket")
    write_csv(
        project.folder / "data/train.csv",
        [("", "x", ""), *rows[:359], mislabelled, ("no label", "", "")],
        header,
    )
    write_csv(
        project.folder / "data/test.csv",
        [*rows[360:], (SCRIPT, AWKWARD_LABELS[1], "", "-a"), ("-1", "only in test", "", "-b")],
        header,
    )
    write_csv(
        project.folder / "data/new.csv",
        [("10", "refund my card"), ("9", ""), ("11", "zzzz")],
        ("ticket", "text"),
    )
    project.output = project.run()
    project.model = project.results / "toy/model.npz"
    return project


@pytest.fixture(scope="session")
def tagged(tmp_path_factory):
    """One run with several labels a row. Tests only read it."""
    config = small_config(
        path="data/toy.jsonl", label="tags", predict="data/new.csv", operating_point={"precision": 0.9}
    )
    config["sweeps"]["online"] = {"features": "words", "learner": "online_logistic"}
    project = Project(tmp_path_factory.mktemp("tagged"), config)
    project.rows = [*tagged_tickets(600, AWKWARD_LABELS), ("a lawyer", ["rare"]), ("no label yet", None)]
    lines = (json.dumps({"text": text, "tags": tags}) + "\n" for text, tags in project.rows)
    (project.folder / "data/toy.jsonl").write_text("".join(lines))
    write_csv(
        project.folder / "data/new.csv", [("refund the invoice, my parcel is late",), ("thanks",)], ["text"]
    )
    project.output = project.run()
    project.model = project.results / "toy/model.npz"
    return project
