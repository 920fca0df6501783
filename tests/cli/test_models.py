"""predict, evaluate and explain."""

import csv
import io
import json
import subprocess

import pandas as pd
import pytest
from support import ENVIRONMENT, call, read_table

import textsweep


def test_the_command_python_and_the_workflow_agree(finished):
    table = read_table(finished.results / "toy/selected/test.predictions.tsv")
    lines = (finished.results / "toy/split/test.txt").read_text("utf-8").splitlines()
    texts = [line.partition("\t")[2] for line in lines]
    output = call(
        "textsweep", "predict", finished.model, "--threshold", 0, "--format", "jsonl", stdin="\n".join(texts)
    )
    answers, model = list(map(json.loads, output.stdout.splitlines())), textsweep.load(finished.model)
    assert [answer["label"] for answer in answers] == model.predict(texts, threshold=0).tolist()
    assert [answer["label"] for answer in answers] == [row["predicted"].removeprefix("'") for row in table]
    chances = model.predict_proba(texts).max(1).round(6).tolist()
    assert (
        [answer["probability"] for answer in answers]
        == chances
        == [float(row["probability"]) for row in table]
    )


def test_one_row_comes_out_for_each_row_in(finished, tmp_path):
    pd.DataFrame(
        {"Text": ["refund invoice", None, "zzzz", "refund parcel"], "no": ["007", "=1+1", "-1", "x"]}
    ).to_parquet(tmp_path / "new.parquet")
    command = (
        "textsweep",
        "predict",
        finished.model,
        tmp_path / "new.parquet",
        "--id",
        "no",
        "--top-k",
        2,
        "--threshold",
        0.8,
    )
    header, *rows = csv.reader(io.StringIO(call(*command).stdout), delimiter="\t")
    assert header == ["no", "label", "probability", "label_2", "probability_2", "note"]
    assert [(row[0], row[1], row[-1]) for row in rows] == [
        ("007", "=SUM(A1)", ""),
        ("=1+1", "", "empty text"),
        ("-1", "", "no known word"),
        ("x", "", "abstained"),
    ]
    call(*command, "--output", tmp_path / "out.csv")
    assert [(row["row"], row["no"], row["label"]) for row in read_table(tmp_path / "out.csv")][:3] == [
        ("1", "007", "'=SUM(A1)"),
        ("2", "'=1+1", ""),
        ("3", "-1", ""),
    ]


@pytest.mark.parametrize(
    "redirection", ["--output in.csv < in.csv", "in.csv --output link.csv", "< in.csv >> in.csv"]
)
def test_the_output_never_replaces_the_input(finished, tmp_path, redirection):
    (tmp_path / "in.csv").write_text("text\nrefund\n")
    (tmp_path / "link.csv").hardlink_to(tmp_path / "in.csv")
    done = call("bash", "-c", f'textsweep predict "{finished.model}" {redirection}', cwd=tmp_path, code=1)
    assert "would replace the input" in done.stderr
    assert (tmp_path / "in.csv").read_text() == "text\nrefund\n"


def test_a_pipe_is_answered_line_by_line_and_may_close(finished):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        ["textsweep", "predict", finished.model], env=ENVIRONMENT, bufsize=0, **pipes
    ) as process:
        for _ in range(2):
            process.stdin.write(b"refund invoice\r\n")
            assert process.stdout.readline().startswith(b"=SUM(A1)\t0.")
        process.stdout.close()
        process.stdin.write(b"more\n")
        assert (process.wait(20), process.stderr.read()) == (0, b"")


def test_evaluate_repeats_the_workflows_test_figures(finished):
    found = json.loads(
        call("textsweep", "evaluate", finished.model, finished.folder / "data/test.csv", "--beta", 2).stdout
    )
    metrics = finished.json("toy/metrics.json")
    for key in "rows", "accuracy", "macro", "auc", "log_loss":
        assert found[key] == pytest.approx(metrics["test"][key])
    assert found["rows_seen_in_training"] == finished.json("toy/split/audit.json")["test_texts_in_train"]
    assert found["classes"] == metrics["test"]["classes"]
    assert found["operating_point"] == metrics["operating_point"]["test"]


def test_the_printed_parts_sum_to_the_score(finished):
    head, *parts = call(
        "textsweep", "explain", finished.model, "--text", "refund my invoice", "-k", 3
    ).stdout.splitlines()
    assert sum(float(line.split("\t")[0]) for line in parts) == pytest.approx(
        float(head.split()[-1]), abs=1e-3
    )


def test_errors_go_to_standard_error_with_an_exit_code(finished):
    for arguments, code, message in [
        (["predict", "absent.npz", "--text", "a"], 1, "absent.npz: No such file"),
        (["predict", finished.model, "absent.csv"], 1, "absent.csv does not exist"),
        (["predict", finished.model, "--text", "a", "--threshold", 80], 1, "from 0 to 1"),
        (["predict", finished.model, "--text", "a", "--output", "a.xlsx"], 1, "End the name in .csv"),
        (["predict"], 2, "MODEL"),
    ]:
        done = call("textsweep", *arguments, code=code)
        assert message in done.stderr
        assert not done.stdout
    assert call("textsweep", "--version").stdout == f"textsweep {textsweep.__version__}\n"
