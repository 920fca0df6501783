"""After any edits, a plain run leaves what a run from nothing leaves. TEXTSWEEP_TEST_ROUNDS makes it longer."""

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
        shutil.copytree(ROOT / "src", folder / "library")
        shutil.copytree(ROOT / "workflow", folder / "workflow")
        for number, (text, label) in enumerate(tickets(60, seed=3)):
            (folder / "data/classes" / label).mkdir(parents=True, exist_ok=True)
            (folder / "data/classes" / label / f"{number}.txt").write_text(text)

    def run(self, *arguments, env=None, **options):
        self.configure(self.config)
        return super().run(
            *arguments, env={"PYTHONPATH": str(self.folder / "library")} | (env or {}), **options
        )

    @property
    def dataset(self):
        return next(iter(self.config["datasets"].values()))

    def change_value(self):
        self.config |= self.rng.choice(
            [{"seed": self.rng.randrange(9)}, {"select_by": "log_loss"}, {"beta": 2}, {"blend": False}]
        )

    def swap_values(self):
        old = self.config.get("split", {"valid": 0.2, "test": 0.1})
        self.config["split"] = {"train": 0.7, "valid": old["test"], "test": old["valid"]}

    def change_kind_of_features(self):
        self.config["features"]["words"] = {"kind": self.rng.choice(["hashed", "bow", "ngrams"])}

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
        self.config["datasets"] = {self.rng.choice(["toy", "other"]): self.dataset}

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
        with (self.folder / "library/textsweep/evaluation/metrics.py").open("a") as file:
            file.write(f"BINS = {self.rng.randrange(3, 10)}\n")

    def upgrade_a_dependency(self):
        (record := self.folder / "library/regex-0.dist-info").mkdir(exist_ok=True)
        (record / "METADATA").write_text(f"Name: regex\nVersion: 3000.{self.rng.randrange(99)}\n")

    def lose_snakemakes_records(self):
        shutil.rmtree(self.folder / ".snakemake", ignore_errors=True)
        self.config["seed"] = self.rng.randrange(99)


EDITS = [edit for name, edit in vars(Edited).items() if callable(edit) and name not in ("__init__", "run")]


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_random_edits_leave_what_a_fresh_run_leaves(tmp_path, seed):
    project, history = Edited(tmp_path / "edited", random.Random(seed)), []
    project.run()
    for step in range(2 if ROUNDS == 1 else 5):
        for edit in project.rng.sample(EDITS, project.rng.randint(1, 3)):
            edit(project)
            history.append(edit.__name__)
        project.run()
        fresh = Project(tmp_path / f"fresh {step}", project.config)
        shutil.copytree(project.folder / "data", fresh.folder / "data", dirs_exist_ok=True)
        fresh.run(cores=3, env={"PYTHONPATH": str(project.folder / "library"), "PYTHONHASHSEED": str(step)})
        [name] = project.config["datasets"]
        ours, theirs = project.contents(name), fresh.contents(name)
        assert not [file for file in ours.keys() | theirs.keys() if ours.get(file) != theirs.get(file)], (
            history
        )
    assert (project.results / "toy/model.npz").exists()


def test_an_edit_redoes_no_more_than_it_reaches(tmp_path):
    project = Edited(tmp_path, random.Random(0))
    project.config["sweeps"]["other"] = {"features": "words", "learner": "logistic"}
    project.run()

    def redone():
        before = project.times()
        project.run()
        return {
            name.removeprefix("toy/") for name, time in project.times().items() if before.get(name) != time
        }

    def folders(files):
        return {name.rpartition("/")[0] for name in files}

    project.config["sweeps"]["svm"]["grid"]["C"].append(10)
    assert folders(redone()) == {"sweeps/svm", "selected", "logs", ""}
    project.dataset["names"] = {"billing": "Money"}
    assert {name for name in redone() if not name.endswith((".png", ".log"))} == {
        "report.html",
        "summary.txt",
    }

    config = project.folder / "config.yaml"
    head, _, tail = config.read_text().partition("datasets:")
    config.write_text(f"# a comment\ndatasets:{tail}{head}")
    (project.folder / "data/toy.csv").touch()
    environment = {"PYTHONPATH": str(project.folder / "library")}
    assert "Nothing to be done" in Project.run(project, env=environment).stderr

    project.config["datasets"]["new"] = dict(project.dataset)
    planned = project.run("--dry-run").stdout
    assert "new: report" in planned
    assert "toy: " not in planned
    del project.config["datasets"]["new"]
    for edit in Edited.change_code, Edited.upgrade_a_dependency, Edited.replace_source_by_an_older_file:
        shutil.copytree(tmp_path, copy := tmp_path.with_name(edit.__name__))
        project.folder = copy
        assert "Nothing to be done" in project.run("--dry-run").stdout
        edit(project)
        assert "read_source" in project.run("--dry-run").stdout
