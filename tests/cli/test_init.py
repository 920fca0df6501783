from support import ROOT, call, tickets, write_csv

from textsweep.settings.config import load_config


def test_without_a_file_it_writes_the_shipped_config(tmp_path):
    call("textsweep", "init", cwd=tmp_path)
    assert (tmp_path / "config.yaml").read_bytes() == (ROOT / "config.yaml").read_bytes()


def test_a_file_becomes_the_one_data_set(tmp_path):
    write_csv(tmp_path / "My tickets: 2024.csv", [(*row, "7") for row in tickets(30)], ("body", "no", "1e3"))
    call(
        "textsweep",
        "init",
        "My tickets: 2024.csv",
        "--text",
        "body",
        "--label",
        "no",
        "--group",
        "1e3",
        cwd=tmp_path,
    )
    [(name, dataset)] = load_config([tmp_path / "config.yaml"], {}).items()
    assert (name, dataset.sources["all"].path) == ("My_tickets_2024", "My tickets: 2024.csv")
    assert (dataset.columns.label, dataset.columns.group, dataset.split.by) == ("no", "1e3", "group")
    assert "\nsweeps:" in (tmp_path / "config.yaml").read_text()


def test_a_wrong_column_is_named_at_once_and_nothing_is_written(tmp_path):
    write_csv(tmp_path / "a.csv", tickets(30))
    assert (
        "Found: 'text', 'label'"
        in call("textsweep", "init", "a.csv", "--text", "body", cwd=tmp_path, code=1).stderr
    )
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_it_overwrites_nothing(tmp_path):
    (tmp_path / "config.yaml").write_text("mine")
    assert "overwrites nothing" in call("textsweep", "init", cwd=tmp_path, code=1).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
