from textsweep.files.history import keep_in_history, next_run, past_runs


def test_every_run_keeps_its_figures_and_the_last_five_their_models(tmp_path):
    for number in range(7):
        for name in "model.npz", "metrics.json":
            (tmp_path / name).write_text(str(number))
        keep_in_history(tmp_path, next_run(tmp_path))
    runs = past_runs(tmp_path)
    assert [(run / "metrics.json").read_text() for run in runs] == list("0123456")
    assert [file.read_text() for run in runs for file in run.glob("model.npz")] == list("23456")
