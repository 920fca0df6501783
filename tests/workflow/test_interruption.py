"""Nothing is lost. TEXTSWEEP_TEST_KILLS makes the test of kills longer."""

import os
import random
import shutil
import signal
import time
from itertools import islice, takewhile

from support import Project, call, small_config, write_csv


def test_after_kills_a_plain_run_ends_in_the_undisturbed_results(tmp_path):
    project, rng = Project(tmp_path), random.Random(0)
    jobs = sum(line.startswith("[") for line in project.run().stderr.splitlines())
    expected = project.contents("toy")
    for number in range(int(os.environ.get("TEXTSWEEP_TEST_KILLS", 3))):
        shutil.rmtree(project.results)
        kill, how = [(os.killpg, signal.SIGKILL), (os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL)][
            number % 3
        ]
        with project.start() as run:
            begun = (line for line in run.stderr if line.startswith("["))
            # Plots may come after the report, so the refit is the last job that is sure to come before it.
            assert list(takewhile(lambda line: "refit" not in line, islice(begun, rng.randrange(1, jobs))))
            time.sleep(rng.uniform(0, 0.1))
            kill(run.pid, how)
            assert run.wait() != 0
            assert not (project.results / "toy/report.html").exists()
            project.run()
        assert project.contents("toy") == expected


def test_a_second_run_in_the_folder_is_refused(tmp_path):
    project = Project(tmp_path)
    with project.start() as first:
        next(line for line in first.stderr if "sweep" in line or "baseline" in line)
        os.killpg(first.pid, signal.SIGSTOP)
        try:
            refusal = project.run(code=1).stderr.splitlines()[1:]
        finally:
            os.killpg(first.pid, signal.SIGCONT)
        first.communicate()
    assert refusal == ["Another run is at work in this folder. Wait for it to end, or stop it."]
    assert first.returncode == 0


def test_bad_files_and_failed_writes_stop_nothing_else_and_data_is_never_touched(tmp_path):
    config = small_config() | {"sweeps": {}}
    config["datasets"]["absent"] = config["datasets"]["toy"] | {"path": "data/absent.csv"}
    config["datasets"]["wrong"] = config["datasets"]["toy"] | {"label": "queue"}
    project, source = Project(tmp_path, config), tmp_path / "data/toy.csv"
    before = source.stat().st_ctime_ns
    assert (
        "File too large"
        in call("bash", "-c", "ulimit -f 24; snakemake --cores 2 toy", cwd=tmp_path, code=1).stderr
    )
    done = project.run(code=1)
    assert "absent failed: data/absent.csv does not exist" in done.stderr
    assert "wrong failed: data/toy.csv: there is no column 'queue'" in done.stderr
    assert "log: results/wrong/logs/read.log" in done.stderr
    assert "results/toy/report.html" in done.stdout
    project.run("--delete-all-output")
    assert not (project.results / "toy/model.npz").exists()
    assert source.stat().st_ctime_ns == before


def test_a_failed_rerun_leaves_nothing_that_looks_current_and_keeps_the_last_model(tmp_path):
    project = Project(tmp_path)
    project.run()
    folder, model = project.results / "toy", (project.results / "toy/model.npz").read_bytes()
    (folder / "my notes.txt").write_text("mine")

    project.configure(small_config(operating_point={"precision": 0.9, "label": "no such class"}))
    assert "is no class" in project.run(code=1).stderr
    assert {path.name for path in folder.glob("*.*")} == {"leaderboard.tsv", "my notes.txt"}

    project.configure(small_config(label="no such column"))
    project.run(code=1)
    assert {path.name for path in folder.iterdir()} - {"corpus"} == {"history", "logs", "my notes.txt"}
    assert (folder / "history/0001/model.npz").read_bytes() == model


def test_a_bad_file_to_label_is_named_before_training_and_holds_up_no_report(tmp_path):
    project = Project(tmp_path, small_config(predict="data/new.csv", id="ticket"))
    write_csv(tmp_path / "data/new.csv", [("refund",)], ("text",))
    done = project.run(code=1, cores=1)
    assert done.stderr.index("there is no column 'ticket'") < done.stderr.index("toy: sweep")
    assert "results/toy/report.html" in done.stdout


def test_a_fault_in_the_config_stops_the_run_before_any_job(tmp_path):
    project = Project(tmp_path, small_config() | {"sead": 1})
    assert project.run(code=1).stderr.splitlines()[1:] == [
        "config.yaml: sead: unknown key. Did you mean 'seed'?"
    ]
    assert not project.results.exists()


def test_another_config_file_replaces_the_usual_one(tmp_path):
    project = Project(tmp_path)
    (tmp_path / "mine.yaml").write_text("datasets:\n  mine: {path: data/toy.csv, text: text, label: label}\n")
    plan = project.run("--dry-run", "--configfile", "mine.yaml").stdout
    assert "mine: sweep regularization" in plan
    assert "toy:" not in plan
