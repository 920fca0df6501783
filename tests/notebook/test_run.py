"""textsweep.run, in a real Jupyter kernel and in plain Python."""

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient
from support import Project, small_config, tickets

import textsweep

SECTIONS = {name: own for name, own in small_config().items() if name != "datasets"}
CELLS = [
    "import pandas as pd, textsweep\nframe = pd.read_csv('data/toy.csv').iloc[::-1]",
    f"result = textsweep.run(frame, text=['subject', 'body'], label='queue', folder='work', **{SECTIONS})\nresult",
    "result.report",
    "result.leaderboard",
    "print((result.model.predict(frame) == frame.queue).mean() > 0.9)",
]


def test_in_a_notebook_it_gives_the_model_that_the_command_gives(tmp_path):
    project = Project(tmp_path, small_config(text=["subject", "body"], label="queue"))
    rows = [(None if at % 5 else " Re:\nhelp ", text, label) for at, (text, label) in enumerate(tickets(150))]
    pd.DataFrame(rows, columns=["subject", "body", "queue"]).to_csv(tmp_path / "data/toy.csv")
    project.run("results/toy/model.npz")
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    NotebookClient(notebook, timeout=200, resources={"metadata": {"path": tmp_path}}).execute()
    _, (*bar, summary), [report], [leaderboard], [printed] = (cell.outputs for cell in notebook.cells)
    assert "sweep svm" in "".join(own.text for own in bar)
    assert "150 kept" in summary.data["text/plain"]
    assert "&lt;h1&gt;texts" in report.data["text/html"]
    assert "<th>cv_accuracy</th>" in leaderboard.data["text/html"]
    assert printed.text == "True\n"
    model = tmp_path / "work/results/texts/model.npz"
    assert model.read_bytes() == (project.results / "toy/model.npz").read_bytes()

    made, frame = (
        model.stat().st_mtime_ns,
        pd.read_csv(tmp_path / "data/toy.csv").iloc[::-1].assign(note="unused"),
    )
    again = textsweep.run(frame, ["subject", "body"], "queue", tmp_path / "work", **SECTIONS)
    assert (again.metrics["accounting"]["kept"], model.stat().st_mtime_ns) == (150, made)
    texts = (frame.subject.fillna("") + " " + frame.body).tolist()
    assert (
        again.model.predict_proba(frame.rename(columns=str.upper)) == again.model.predict_proba(texts)
    ).all()
    with pytest.raises(textsweep.InputError, match="no column 'subject'"):
        again.model.predict(frame[["body"]])


def test_errors_are_exceptions_with_the_commands_messages(tmp_path):
    frame = pd.DataFrame(tickets(50), columns=["text", "label"])
    for arguments, message in [
        ({"frame": frame, "sead": 1}, "unknown key. Did you mean 'seed'"),
        ({"frame": frame, "label": "queue"}, "no column 'queue'. Found: 'text', 'label'"),
        ({"frame": frame.assign(label="a")}, "every row has the label 'a'.*check `label` and `keep`.$"),
    ]:
        with pytest.raises(textsweep.InputError, match=message):
            textsweep.run(folder=tmp_path, **arguments)


def test_a_config_that_someone_wrote_is_not_replaced(tmp_path):
    (tmp_path / "config.yaml").write_text("mine")
    with pytest.raises(textsweep.InputError, match="Name another folder"):
        textsweep.run(pd.DataFrame(tickets(50), columns=["text", "label"]), folder=tmp_path)
    assert (tmp_path / "config.yaml").read_text() == "mine"
