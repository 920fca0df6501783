"""Sources of many files: parts, shards, class folders and parallel files."""

import tarfile
import zipfile

import pytest
from support import read, read_parts, tickets, write_csv

from textsweep import InputError
from textsweep.reading.accounting import Accounting


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize(
    "parts",
    [
        {"20news-bydate-train": "train", "20news-bydate-test": "test"},
        {"Training": "train", "validation": "valid", "testing": "test"},
        {"trainSet": "train", "eval": "test"},
    ],
)
def test_a_part_goes_by_the_word_in_its_name(tmp_path, parts):
    write_files(tmp_path, {f"{folder}/{label}/1": "text" for folder in parts for label in "ab"})
    assert read_parts(tmp_path) == dict.fromkeys(parts.values(), 2)
    assert {label for _, label in read(tmp_path)} == {"a", "b"}


def test_a_class_may_be_called_training(tmp_path):
    write_files(tmp_path, {f"{label}/1.txt": "text" for label in ("payroll", "testing", "training")})
    assert [label for _, label in read(tmp_path)] == ["payroll", "testing", "training"]


def test_a_folder_that_is_no_part_is_counted(tmp_path):
    counts = Accounting()
    read(
        write_files(
            tmp_path, {f"{part}/{label}/1": "x" for part in ("train", "test", "old") for label in "ab"}
        ),
        counts=counts,
    )
    assert (counts.kept, counts.skipped) == (4, {"other files": 2})


def test_a_folder_a_glob_and_a_list_of_shards_are_one_source(tmp_path):
    files = [
        write_csv(tmp_path / f"{part}/part-{n}.csv", tickets(5, seed=n))
        for part in ("train", "test")
        for n in (2, 10)
    ]
    (tmp_path / "train/part-11.csv").touch()
    for path in tmp_path, tmp_path / "*/*.csv", files:
        assert read_parts(path) == {"train": 10, "test": 10}
    assert (
        read(tmp_path / "train")
        == read(tmp_path / "train/part-*")
        == tickets(5, seed=2) + tickets(5, seed=10)
    )


def test_a_table_that_may_repeat_the_parts_is_refused(tmp_path):
    for name in "train", "test", "all":
        write_csv(tmp_path / f"{name}.csv", tickets(5))
    with pytest.raises(InputError, match=r"'all\.csv', which may repeat them"):
        read(tmp_path)


def test_a_folder_of_tables_is_never_a_class(tmp_path):
    for name in "january", "february":
        write_csv(tmp_path / f"tables/{name}/rows.csv", tickets(5))
    assert read(tmp_path / "tables") == 2 * tickets(5)
    write_files(tmp_path / "mixed", {"a/1.txt": "x", "b/1.txt": "y", "exports/rows.csv": "text,label\nx,a\n"})
    with pytest.raises(InputError, match="this folder holds tables"):
        read(tmp_path / "mixed")


@pytest.mark.parametrize(
    ("text_file", "label_file", "text", "label"),
    [("{}/seq.in", "{}/label", "seq.in", "label"), ("{}_text.txt", "{}_labels.txt", "text", "labels")],
)
def test_parallel_files_are_read_where_both_are_named(tmp_path, text_file, label_file, text, label):
    for part in "train", "test":
        write_files(
            tmp_path, {text_file.format(part): "one, two\nthree\n", label_file.format(part): "a\nb\n"}
        )
    assert read(tmp_path, text=[text], label=label) == 2 * [("one, two", "a"), ("three", "b")]
    assert read_parts(tmp_path, text=[text], label=label) == {"train": 2, "test": 2}
    with pytest.raises(InputError, match="texts and labels are in two files"):
        read(tmp_path)
    write_files(tmp_path, {label_file.format("test"): "a\n"})
    with pytest.raises(InputError, match="ends before line 2"):
        read(tmp_path, text=[text], label=label)


def test_a_link_in_a_tar_is_read_or_counted(tmp_path):
    write_files(tmp_path / "data", {"a/1": "one", "b/1": "two"})
    (tmp_path / "data/b/2").hardlink_to(tmp_path / "data/a/1")
    (tmp_path / "data/b/3").symlink_to("1")
    (tmp_path / "data/b/4").symlink_to("absent")
    with tarfile.open(tmp_path / "a.tgz", "w:gz") as archive:
        archive.add(tmp_path / "data", "data")
    counts = Accounting()
    assert read(tmp_path / "a.tgz", counts=counts) == [("one", "a"), ("two", "b"), ("one", "b"), ("two", "b")]
    assert counts.skipped == {"links to no file": 1}


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_in_a_zip_without_its_flag_are_decoded(tmp_path, encoding):
    name = "Café".encode(encoding)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("X" * len(name) + "/1", "one")
        archive.writestr("tea/1", "two")
    (tmp_path / "a.zip").write_bytes((tmp_path / "a.zip").read_bytes().replace(b"X" * len(name), name))
    assert read(tmp_path / "a.zip") == [("one", "Café"), ("two", "tea")]
