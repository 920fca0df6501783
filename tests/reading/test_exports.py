"""What Hugging Face, pandas, Label Studio, spaCy and Jira write."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import read, read_parts, tickets, write_csv

from textsweep import InputError
from textsweep.reading.gathering import Gathering
from textsweep.settings.data import Columns, Source

ROWS = tickets(4)
OBJECTS = [{"text": text, "label": label} for text, label in ROWS]


def saved_json(folder, value):
    (folder / "a.json").write_text(json.dumps(value, indent=1))
    return folder / "a.json"


def class_labels(numbers, feature=lambda names: names):
    features = {"label": feature({"_type": "ClassLabel", "names": ["bad", "good"]})}
    table = pa.table({"text": ["x"] * len(numbers), "label": numbers})
    return table.replace_schema_metadata({"huggingface": json.dumps({"info": {"features": features}})})


def test_class_labels_have_their_names_and_minus_one_is_none(tmp_path):
    pq.write_table(class_labels([1, -1, 0]), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet") == [("x", "good"), ("x", "bad")]
    pq.write_table(class_labels([[1, 0], []], lambda names: {"feature": names}), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet") == [("x", "bad", "good"), ("x",)]
    pq.write_table(class_labels([-1, -1]), tmp_path / "a.parquet")
    with pytest.raises(InputError, match="No row has a label"):
        read(tmp_path / "a.parquet")
    pq.write_table(class_labels([1, -1]).replace_schema_metadata(), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet") == [("x", "1"), ("x", "-1")]


def test_a_saved_data_set_is_read_with_its_parts(tmp_path):
    def save(part, table):
        (tmp_path / part).mkdir(exist_ok=True)
        (tmp_path / part / "state.json").write_text("{}")
        with pa.ipc.new_stream(tmp_path / part / "data-00000-of-00001.arrow", table.schema) as file:
            file.write(table)

    (tmp_path / "dataset_dict.json").write_text('{"splits": ["train", "test"]}')
    save("train", class_labels([0, 1, 1]))
    save("test", class_labels([0]))
    assert read_parts(tmp_path) == {"train": 3, "test": 1}
    save("test", class_labels([-1]))
    with pytest.raises(InputError, match="no row of its test part has a label"):
        read(tmp_path)


@pytest.mark.parametrize("orient", ["columns", "records", "index", "split", "table"])
def test_every_json_that_pandas_writes(tmp_path, orient):
    pd.DataFrame(OBJECTS).to_json(tmp_path / "a.json", orient=orient)
    assert read(tmp_path / "a.json") == ROWS


def test_rows_may_stand_under_a_key_and_keys_may_be_parts(tmp_path):
    assert (
        read(saved_json(tmp_path, {"version": 1, "labels": [{"name": "a"}], "result": {"items": OBJECTS}}))
        == ROWS
    )
    assert read_parts(saved_json(tmp_path, {"train": OBJECTS, "test": OBJECTS[:1]})) == {
        "train": 4,
        "test": 1,
    }
    with pytest.raises(InputError, match="under each of 'kept', 'rejected'"):
        read(saved_json(tmp_path, {"kept": OBJECTS, "rejected": OBJECTS}))


def test_a_dotted_path_names_a_field(tmp_path):
    nested = [{"fields": {"body": text, "queue": {"name": label}}} for text, label in ROWS]
    pq.write_table(pa.Table.from_pylist(nested), tmp_path / "a.parquet")
    for file in saved_json(tmp_path, nested), tmp_path / "a.parquet":
        assert read(file, text=["fields.body"], label="fields.queue.name") == ROWS


def test_label_studio_gives_the_last_answer_that_was_not_cancelled(tmp_path):
    def answer(*labels, **flags):
        return {"result": [{"from_name": "queue", "type": "choices", "value": {"choices": labels}}], **flags}

    answers = [[answer("a"), answer("b")], [answer("a", "b"), answer("c", was_cancelled=True)], []]
    tasks = [{"id": at, "data": {"text": f"t{at}"}, "annotations": own} for at, own in enumerate(answers)]
    assert read(saved_json(tmp_path, tasks), label="queue") == [("t0", "b"), ("t1", "a", "b")]


def test_spacys_cats_are_labels(tmp_path):
    rows = [{"text": "x", "cats": {"a": 1.0, "b": 0.0}}, {"text": "y", "cats": {"a": True, "b": True}}]
    assert read(saved_json(tmp_path, rows), label="cats") == [("x", "a"), ("y", "a", "b")]


@pytest.mark.parametrize("cell", ["['a b' 'c']", "['a b', 'c']", '["c","a b"]'])
def test_a_printed_list_is_a_list(tmp_path, cell):
    file = write_csv(tmp_path / "a.csv", [("x", cell), ("y", "[]"), ("z", "[urgent]"), ("unlabelled", "")])
    assert read(file) == [("x", "a b", "c"), ("y",), ("z", "[urgent]")]


def test_every_way_to_write_several_labels_gives_the_same_rows(tmp_path):
    expected = [("x", "a", "b"), ("y", "b")]
    assert read(write_csv(tmp_path / "a.csv", [("x", "b; a;"), ("y", "b")]), label_separator=";") == expected
    assert (
        read(write_csv(tmp_path / "a.csv", [("x", "a", "b"), ("y", "b", "")], ("text", "label", "label")))
        == expected
    )
    flags = write_csv(
        tmp_path / "a.csv", [("x", 1, "TRUE"), ("y", 0.0, 1), ("z", "", "")], ("text", "a", "b")
    )
    assert read(flags, label=["a", "b"]) == expected
    for first in "__label__a __label__b x", "__label__a,__label__b x", "x __label__b __label__a":
        (tmp_path / "a.txt").write_text(f"{first}\n__label__b y\n")
        assert read(tmp_path / "a.txt") == expected
    with pytest.raises(InputError, match="line 3: 'b' holds '7'"):
        read(write_csv(tmp_path / "a.csv", [("x", 1, 0), ("y", 0, 7)], ("text", "a", "b")), label=["a", "b"])


def gathered(file, **columns):
    reader = Gathering({"all": Source(path=str(file))}, Columns(text=["text"], label="label", **columns))
    list(reader.batches())
    return reader


@pytest.mark.parametrize("separator", ",;|#")
def test_labels_that_look_joined_stop_the_read_until_the_user_says(tmp_path, separator):
    file = write_csv(tmp_path / "a.csv", [("x", label) for label in ("a", "b", f"a{separator}b")])
    with pytest.raises(InputError, match=f"label_separator: '[{separator}]'"):
        gathered(file)
    assert len(gathered(file, label_separator=separator).census.spellings) == 2
    assert len(gathered(file, label_separator="none").census.spellings) == 3


def test_a_class_may_hold_a_comma_and_lists_of_one_are_classes(tmp_path):
    assert (
        gathered(write_csv(tmp_path / "a.csv", [("x", "cards, loans"), ("y", "cards")])).accounting.kept == 2
    )
    reader = gathered(saved_json(tmp_path, [{"text": "x", "label": own} for own in (["a"], ["b"], [])]))
    assert (reader.census.has_several_labels, reader.accounting.kept, reader.accounting.without_label) == (
        False,
        2,
        1,
    )


def test_whole_numbers_are_one_class_however_they_are_stored(tmp_path):
    pd.DataFrame({"text": list("xyz"), "label": np.float32([1, 0.1, np.nan])}).to_parquet(
        tmp_path / "a.parquet"
    )
    assert read(tmp_path / "a.parquet") == [("x", "1"), ("y", "0.1")]
    file = write_csv(tmp_path / "a.csv", [("x", label) for label in ("1", "1.0", "001", "1.1", "1.10")])
    assert [label for _, label in read(file, keep={"label": ["1.00", "1.1"]})] == ["1", "1.0", "1.1"]


@pytest.mark.parametrize(
    "dates",
    [
        ["2024/1/5", "2024/1/15", "2024/10/2"],
        ["20231231", "2024-01-05", "20240107"],
        ["01/Jun/25 12:54 AM", "01/Jun/25 9:54 AM", "01/Jun/25 1:04 PM", "02/Jul/25 9:00 AM"],
        ["02.01.2024", "13.01.2024", "01.02.2024"],
        ["1/2/24", "1/13/24", "2/1/24"],
        ["Mon, 1 Jan 2024 23:00:00 +0200", "Mon, 1 Jan 2024 22:00:00 -0100"],
        ["December 31st, 2023", "Jan 5, 2024"],
        ["2024-01-01T23:00+02:00", "2024-01-01 22:00"],
        ["-1", "2.5", "10"],
    ],
)
def test_dates_are_read_in_the_one_way_that_the_column_allows(tmp_path, dates):
    file = write_csv(
        tmp_path / "a.csv", [("x", at % 2, date) for at, date in enumerate(dates)], ("text", "label", "day")
    )
    assert (np.diff(gathered(file, order="day").order) > 0).all()


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (["01/01/2024", "01/02/2024", "02/01/2024"], "line 3: '01/02/2024'.*day first or month first"),
        (["2024-01-01", "2024-01-02", "45391"], "line 4: '45391'"),
        (["13/01/2024", "01/13/2024"], "line 3: '01/13/2024'"),
        (["2024-01-01", ""], "line 3: ''"),
    ],
)
def test_mixed_or_ambiguous_dates_are_not_guessed(tmp_path, dates, message):
    file = write_csv(
        tmp_path / "a.csv", [("x", at % 2, date) for at, date in enumerate(dates)], ("text", "label", "day")
    )
    with pytest.raises(InputError, match=f"{message}.*date_format"):
        gathered(file, order="day")
    if "first" in message:
        assert gathered(file, order="day", date_format="%d/%m/%Y").order.argsort().tolist() == [0, 2, 1]
