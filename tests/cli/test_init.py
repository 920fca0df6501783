from support import call, tickets, write_csv

from textsweep.settings.config import parse_config
from textsweep.settings.shipped import shipped_config
from textsweep.settings.yaml_file import read_yaml


def test_without_a_file_it_writes_the_shipped_config(tmp_path):
    call("textsweep", "init", cwd=tmp_path)
    assert (tmp_path / "config.yaml").read_text() == shipped_config()
    assert (tmp_path / "data").is_dir()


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
    [(name, dataset)] = parse_config(read_yaml(tmp_path / "config.yaml")).items()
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


def test_it_picks_the_columns_and_shows_what_it_read(tmp_path):
    rows = [(number, f"https://example.org/{number}", *row) for number, row in enumerate(tickets(40))]
    write_csv(tmp_path / "a.csv", rows, ("no", "link", "Body", "Queue"))
    shown = call("textsweep", "init", "a.csv", cwd=tmp_path).stdout
    billing = sum(row[-1] == "billing" for row in rows)
    for expected in (
        "text is in column 'Body'",
        "label is in column 'Queue'",
        "40 kept",
        f"{billing}  'billing'",
        rows[0][2],
    ):
        assert expected in shown
    assert "label: Queue" in (tmp_path / "config.yaml").read_text()


def test_where_there_is_doubt_it_lists_the_candidates(tmp_path):
    write_csv(
        tmp_path / "a.csv",
        [(*row, at % 2) for at, row in enumerate(tickets(40))],
        ("body", "queue", "urgent"),
    )
    assert (
        "--label with one of 'queue', 'urgent'"
        in call("textsweep", "init", "a.csv", cwd=tmp_path, code=1).stderr
    )
    write_csv(tmp_path / "b.csv", tickets(40), tickets(1, seed=1)[0])
    assert "it has no header" in call("textsweep", "init", "b.csv", cwd=tmp_path, code=1).stderr


def test_a_repeated_flag_is_used_or_refused(tmp_path):
    write_csv(
        tmp_path / "a.csv",
        [("x", at % 2, at % 3 == 0, "02/01/2024") for at in range(9)],
        ("text", "a", "b", "day"),
    )
    command = "textsweep", "init", "a.csv", "--label", "a", "--label", "b", "--order", "day"
    assert "--order is given twice" in call(*command, "--order", "a", cwd=tmp_path, code=2).stderr
    assert "2 labels, several a row" in call(*command, "--date-format", "%d/%m/%Y", cwd=tmp_path).stdout
    assert read_yaml(tmp_path / "config.yaml")["datasets"]["a"]["split"]["date_format"] == "%d/%m/%Y"
