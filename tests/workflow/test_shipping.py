"""A model on its way to a service: its size, its learned texts and its requirements."""

import json
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from importlib.metadata import packages_distributions, requires

import numpy as np
import pytest
import requests
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support import ENVIRONMENT, ROOT, Project, call, small_config, stories, write_csv

import textsweep

TEST_ROWS = stories(30, 40, seed=1)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """One data set as it comes, and the same under a cap."""
    config = small_config(path={"train": "data/toy.csv", "test": "data/test.csv"})
    config["datasets"]["capped"] = config["datasets"]["toy"] | {"max_model_mb": 0.012}
    config["sweeps"]["svm"]["grid"] = {"C": [1]}
    project = Project(tmp_path_factory.mktemp("shipping"), config, stories(30, 40))
    write_csv(project.folder / "data/test.csv", TEST_ROWS)
    project.run("results/toy/model.npz", "results/capped/model.npz")
    project.config, project.model = config, project.results / "toy/model.npz"
    return project


def accuracy(path):
    texts, labels = zip(*TEST_ROWS, strict=True)
    return np.mean(textsweep.load(path).predict(texts) == labels)


def test_the_saved_model_is_small_and_as_good_as_an_exact_one(project):
    exact = project.results / "toy/sweeps/svm/model.npz"
    assert project.model.stat().st_size < exact.stat().st_size / 2
    assert accuracy(project.model) > accuracy(exact) - 0.005


def test_a_cap_holds_for_the_whole_file_and_test_figures_are_the_saved_models(project):
    sizes = {name: (project.results / name / "model.npz").stat().st_size for name in ("toy", "capped")}
    assert 9_000 < sizes["capped"] <= 12_000 < sizes["toy"]
    for name, size in sizes.items():
        metrics = project.json(f"{name}/metrics.json")
        assert metrics["size"]["megabytes"] == size / 1e6
        assert metrics["test"]["accuracy"] == pytest.approx(accuracy(project.results / name / "model.npz"))
        assert metrics["test"]["accuracy"] > 0.9


def test_a_cap_with_room_to_spare_changes_no_weight(project):
    project.config["datasets"]["capped"]["max_model_mb"] = 5
    project.configure(project.config)
    project.run("results/capped/model.npz")
    texts = [text for text, _ in TEST_ROWS]
    free, capped = (textsweep.load(project.results / name / "model.npz") for name in ("toy", "capped"))
    assert (capped.predict_proba(texts) == free.predict_proba(texts)).all()


def test_a_cap_that_nothing_fits_is_refused(project):
    project.config["datasets"]["capped"]["max_model_mb"] = 0.0001
    project.configure(project.config)
    assert "no model fits into 0.0001 MB" in project.run("results/capped/model.npz", code=1).stderr


def test_a_model_alone_does_not_tell_its_texts_and_the_commands_say_so(project, tmp_path):
    alone, learned = shutil.copy(project.model, tmp_path), project.folder / "data/toy.csv"
    with np.load(alone) as arrays:
        assert not [name for name in arrays if "seen" in name]
    assert json.loads(call("textsweep", "evaluate", project.model, learned).stdout)["rows_seen_in_training"]
    shutil.copy(project.results / "toy/baseline/model.seen.npz", tmp_path)  # of train without valid
    for command in ("evaluate", alone), ("compare", alone, alone):
        assert "model.seen.npz is missing or belongs" in call("textsweep", *command, learned).stderr


def test_start_from_refuses_a_model_whose_learned_texts_are_unknown(tmp_path):
    config = small_config()
    config["sweeps"] = {"on": {"features": "words", "learner": "online_logistic", "start_from": "old.npz"}}
    project = Project(tmp_path, config)
    textsweep.TextClassifier(learner="online_logistic").fit(*zip(*TEST_ROWS, strict=True)).model_.save(
        tmp_path / "old.npz"
    )
    (tmp_path / "old.seen.npz").unlink()
    assert "old.seen.npz is missing" in project.run(code=1).stderr


def installed_with(names):
    """These distributions, and all that they depend on."""
    found = set(map(canonicalize_name, names))
    for name in names:
        needs = map(Requirement, requires(name) or [])
        found |= installed_with([own.name for own in needs if not own.marker or own.marker.evaluate()])
    return found


def test_the_manuals_service_runs_on_the_requirements_alone(project, tmp_path):
    listed = re.findall(r"(?m)^(\S+)==", (project.results / "toy/requirements.txt").read_text())
    allowed = installed_with(listed) | {"textsweep"}
    absent = [
        module
        for module, owners in packages_distributions().items()
        if not allowed & set(map(canonicalize_name, owners))
    ]
    assert {"snakemake", "pandas", "sklearn"} <= set(absent)
    guide = (ROOT / "docs/guide.md").read_text("utf-8")
    program = re.search(r'(?s)title="serve.py"\n(.*?)```', guide)[1]
    (tmp_path / "serve.py").write_text(f"import sys; sys.modules |= dict.fromkeys({absent})\n{program}")
    shutil.copy(project.model, tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def post(body):
        while server.poll() is None:
            with suppress(requests.ConnectionError):
                return session.post(f"http://127.0.0.1:{port}", json=body, timeout=100)
            time.sleep(0.1)

    session, environment = requests.Session(), ENVIRONMENT | {"PORT": str(port)}
    session.trust_env = False
    with subprocess.Popen([sys.executable, "serve.py"], cwd=tmp_path, env=environment) as server:
        try:
            texts = [text for text, _ in TEST_ROWS[::100]]
            assert post(texts).json() == textsweep.load(project.model).predict(texts).tolist()
            assert post("one string").status_code == 400
        finally:
            server.kill()
