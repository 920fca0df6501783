"""After any edits, a plain run leaves what a run from nothing leaves. TEXTSWEEP_TEST_ROUNDS makes it longer."""

import copy
import os
import random
import shutil

import pytest
from support import ROOT, Project, small_config, tickets, write_csv

ROUNDS = int(os.environ.get("TEXTSWEEP_TEST_ROUNDS", 1))


class Edited(Project):
    """A project with its own copy of the library, and a folder per class as a second source."""

    def __init__(self, folder, rng):
        self.config, self.rng = small_config(), rng
        super().__init__(folder, self.config)
        for name in "src", "workflow", "profiles":
            shutil.copytree(ROOT / name, folder / "clone" / name)
        shutil.copy(ROOT / "config.yaml", folder / "clone")
        for number, (text, label) in enumerate(tickets(60, seed=3)):
            (folder / "data/classes" / label).mkdir(parents=True, exist_ok=True)
            (folder / "data/classes" / label / f"{number}.txt").write_text(text)

    def run(self, *arguments, env=None, **options):
        self.configure(self.config)
        return super().run(
            *arguments, env={"PYTHONPATH": str(self.folder / "clone/src")} | (env or {}), **options
        )

    @property
    def dataset(self):
        return next(iter(self.config["datasets"].values()))

    def change_value(self):
        self.config |= self.rng.choice(
            [{"seed": self.rng.randrange(1, 9)}, {"select_by": "log_loss"}, {"beta": 2}]
        )

    def swap_values(self):
        old = self.config.get("split", {"valid": 0.2, "test": 0.1})
        self.config["split"] = {"train": 0.7, "valid": old["test"], "test": old["valid"]}

    def change_kind_of_features(self):
        self.config["features"]["words"] = {"kind": self.rng.choice(["hashed", "bow"])}

    def add_sweep(self):
        self.config["features"]["counts"] = {"kind": "hashed", "bits": 16}
        self.config["sweeps"][f"s{self.rng.randrange(3)}"] = {
            "features": "counts",
            "learner": self.rng.choice(["perceptron", "svm"]),
        }

    def remove_or_rename_sweep(self):
        if sweeps := self.config["sweeps"]:
            sweep = sweeps.pop(self.rng.choice(sorted(sweeps)))
            sweeps |= self.rng.choice([{}, {"renamed": sweep}])

    def rename_dataset(self):
        self.config["datasets"] = {"other" if "toy" in self.config["datasets"] else "toy": self.dataset}

    def toggle_prediction(self):
        self.dataset["predict"] = None if self.dataset.get("predict") else "data/toy.csv"

    def replace_source_by_an_older_file(self):
        os.utime(write_csv(self.folder / "data/toy.csv", tickets(150, seed=self.rng.random())), (1e9, 1e9))

    def change_a_file_in_a_class_folder(self):
        self.dataset["path"] = "data/classes"
        file = self.rng.choice(sorted((self.folder / "data/classes").glob("*/*")))
        before = file.stat()
        file.write_text(file.read_text()[::-1])
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))

    def change_code(self):
        with (self.folder / "clone/src/textsweep/evaluation/metrics.py").open("a") as file:
            file.write(f"BINS = {self.rng.randrange(3, 10)}\n")

    def upgrade_a_dependency(self):
        (record := self.folder / "clone/src/regex-0.dist-info").mkdir(exist_ok=True)
        (record / "METADATA").write_text(f"Name: regex\nVersion: 3000.{self.rng.randrange(99)}\n")

    def lose_snakemakes_records(self):
        shutil.rmtree(self.folder / ".snakemake", ignore_errors=True)


EDITS = [edit for name, edit in vars(Edited).items() if callable(edit) and name not in ("__init__", "run")]


def assert_as_fresh(project, folder, history):
    fresh = Project(folder, project.config)
    shutil.copytree(project.folder / "data", fresh.folder / "data", dirs_exist_ok=True)
    fresh.run(
        cores=3, env={"PYTHONPATH": str(project.folder / "clone/src"), "PYTHONHASHSEED": str(len(history))}
    )
    [name] = project.config["datasets"]
    ours, theirs = project.contents(name), fresh.contents(name)
    assert not [file for file in ours.keys() | theirs.keys() if ours.get(file) != theirs.get(file)], history


@pytest.mark.parametrize("seed", range(ROUNDS - 1))
def test_random_edits_leave_what_a_fresh_run_leaves(tmp_path, seed):
    project, history = Edited(tmp_path / "edited", random.Random(seed)), []
    project.run()
    for step in range(5):
        for edit in project.rng.sample(EDITS, project.rng.randint(1, 3)):
            edit(project)
            history.append(edit.__name__)
        project.run()
        assert_as_fresh(project, tmp_path / f"fresh {step}", history)


@pytest.fixture(scope="module")
def settled(tmp_path_factory):
    """A finished project that every edit has something to change in."""
    project = Edited(tmp_path_factory.mktemp("settled"), random.Random(0))
    project.config["split"] = {"train": 0.7, "valid": 0.2, "test": 0.1}
    project.config["features"]["counts"] = {"kind": "hashed", "bits": 16}
    project.config["sweeps"]["other"] = {"features": "counts", "learner": "perceptron"}
    project.dataset["predict"] = "data/toy.csv"
    project.run()
    return project


@pytest.fixture
def project(settled, tmp_path):
    own = copy.deepcopy(settled)
    own.folder, own.results = tmp_path / "edited", tmp_path / "edited/results"
    shutil.copytree(settled.folder, own.folder, ignore=shutil.ignore_patterns("preloader"))
    return own


def test_each_kind_of_edit_alone_reruns_the_first_job_that_it_reaches(project):
    """An edit that reaches an early job would hide a missed one that reaches a later, so each is tried alone."""
    reached = {
        Edited.change_value: "sweep svm",
        Edited.swap_values: "shuffle and split",
        Edited.change_kind_of_features: "features words",
        Edited.add_sweep: "select",
        Edited.remove_or_rename_sweep: "select",
        Edited.rename_dataset: "read and filter",
        Edited.toggle_prediction: "report",
        Edited.replace_source_by_an_older_file: "read and filter",
        Edited.change_a_file_in_a_class_folder: "read and filter",
        Edited.change_code: "sweep svm",
        Edited.upgrade_a_dependency: "read and filter",
        Edited.lose_snakemakes_records: "read and filter",
    }
    assert set(reached) == set(EDITS)
    assert "Nothing to be done" in project.run("--dry-run").stdout
    for edit, job in reached.items():
        own = copy.deepcopy(project)
        own.folder = shutil.copytree(project.folder, project.folder.with_name(edit.__name__))
        if (
            edit is Edited.change_a_file_in_a_class_folder
        ):  # a folder goes by times, which a copy does not keep
            own.dataset["path"] = "data/classes"
            own.run("results/toy/corpus/rows.json")
            assert "read and filter" not in own.run("--dry-run").stdout
        edit(own)
        assert f": {job}\n" in own.run("--dry-run").stdout, edit.__name__


def test_edits_that_remove_or_redo_late_results_leave_what_a_fresh_run_leaves(project, tmp_path):
    del project.config["sweeps"]["other"]
    project.toggle_prediction()
    project.run()
    assert_as_fresh(project, tmp_path / "fresh", [])


def test_an_edit_redoes_no_more_than_it_reaches(project):
    def redone():
        before = project.times()
        project.run()
        changed = (name for name, time in project.times().items() if before.get(name) != time)
        return {
            name.removeprefix("toy/")
            for name in changed
            if not name.endswith(".log") and "history" not in name
        }

    project.config["sweeps"]["svm"]["grid"]["C"].append(10)
    assert {name.rpartition("/")[0] for name in redone()} == {"sweeps/svm", "selected", ""}

    project.dataset["names"] = {"billing": "Money"}
    for name in "report/templates/page.css", "cli/parser.py":
        with (project.folder / "clone/src/textsweep" / name).open("a") as file:
            file.write("\n")
    labelled = {"predictions.csv", "predictions.txt", "submission.csv"}
    assert {name for name in redone() if not name.endswith(".png")} == {
        "report.html",
        "summary.txt",
        *labelled,
    }

    config = project.folder / "config.yaml"
    head, _, tail = config.read_text().partition("datasets:")
    config.write_text(f"# a comment\ndatasets:{tail}{head}")
    (project.folder / "data/toy.csv").touch()
    assert (
        "Nothing to be done"
        in Project.run(project, env={"PYTHONPATH": str(project.folder / "clone/src")}).stderr
    )

    project.config["datasets"]["new"] = dict(project.dataset)
    planned = project.run("--dry-run").stdout
    assert "new: report" in planned
    assert "toy: " not in planned
