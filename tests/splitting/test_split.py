import json
import random
from collections import Counter
from datetime import date, timedelta

import numpy as np
import pytest
from support import made_up_word, tickets, write_csv

from textsweep import InputError
from textsweep.files.folder import Folder
from textsweep.reading.gathering import write_pool
from textsweep.reading.identity import Identities, Seen
from textsweep.settings.data import PARTS, Columns, Source, Split
from textsweep.splitting.folder import SplitFolder
from textsweep.splitting.split_job import write_split


def split(folder, rows, by="random", seed=0, seen=(), **columns):
    source = Source(path=str(write_csv(folder / "a.csv", rows, ("text", "label", "extra"))))
    corpus, parts = Folder(folder / "corpus"), Folder(folder / "split")
    write_pool({"all": source}, Columns(text=["text"], label="label", **columns), corpus)
    write_split(
        corpus,
        Split(by=by, column=columns.get("order")),
        seed,
        Seen().adding(Identities.of(seen)),
        None,
        parts,
    )
    return SplitFolder.open(parts)


def numbered(count):
    """Rows that differ in their words, and end in their number."""
    rng = random.Random(0)
    return [
        (f"{text} {made_up_word(rng)} {number}", label) for number, (text, label) in enumerate(tickets(count))
    ]


@pytest.mark.parametrize("by", ["random", "group"])
def test_new_rows_and_corrected_labels_move_no_row(tmp_path, by):
    rows = [(text, f"class {number % 70}", number // 3) for number, (text, _) in enumerate(numbered(1100))]
    corrected = [
        (text, "class 0" if at % 20 == 0 else label, group) for at, (text, label, group) in enumerate(rows)
    ]
    old = {text for text, _, _ in rows[:1000]}
    first, *later = (
        set(split(tmp_path, own, by, group="extra").texts("test")) & old
        for own in (rows[:1000], rows, corrected[:1000])
    )
    assert 70 < len(first) < 130
    assert later == [first, first]


@pytest.mark.parametrize("by", ["random", "stratified", "group"])
def test_near_copies_stay_on_one_side_and_in_one_fold(tmp_path, by):
    endings = ["", ". Ref #52570", "!!! 12,5", " https://example.org/a?b=c", " ann@example.org"]
    rows = [(text + ending, label, "") for text, label in numbered(200) for ending in endings]
    rows = [(text.replace("Ref", ""), *rest) for text, *rest in rows]
    parts = split(tmp_path, rows, by, group="extra")
    original = (parts.source_row - 1) // len(endings)
    for fit, held in [*parts.folds, (parts.mask("train", "valid"), parts.mask("test"))]:
        assert held.any()
        assert not set(original[fit]) & set(original[held])


def test_a_few_templates_are_all_learned(tmp_path):
    parts = split(
        tmp_path,
        [(f"Error {number} on {device}", device) for number in range(50) for device in ("disk", "fan")],
    )
    assert [len(np.unique(parts.template[parts.mask(name)])) for name in PARTS] == [2, 2, 2]


@pytest.mark.parametrize("seed", range(5))
def test_a_handful_of_rows_fills_every_part(tmp_path, seed):
    parts = split(
        tmp_path, [(word, at % 2) for at, word in enumerate(["one", "two", "three", "four"])], seed=seed
    )
    assert np.bincount(parts.part).tolist() == [2, 1, 1]


def test_stratified_each_class_is_cut_80_10_10(tmp_path):
    parts = split(
        tmp_path,
        [(text, "rare" if at < 100 else "common") for at, (text, _) in enumerate(numbered(1000))],
        "stratified",
    )
    assert (tmp_path / "split/counts.tsv").read_text().splitlines()[1:] == [
        "common\t720\t90\t90\t900",
        "rare\t80\t10\t10\t100",
    ]
    assert sorted(parts.texts(*PARTS)) == sorted(text for text, _ in numbered(1000))


def test_the_seed_decides_and_the_order_of_rows_does_not(tmp_path):
    rows = numbered(200)
    first = list(split(tmp_path / "a", rows).texts(*PARTS))
    assert list(split(tmp_path / "b", sorted(rows, key=lambda row: row[1])).texts(*PARTS)) == first
    assert set(split(tmp_path / "c", rows, seed=1).texts("test")) != set(first[-20:])


def test_copies_of_a_text_are_all_kept_on_one_side(tmp_path):
    rows = numbered(100)
    parts = split(tmp_path, rows + [(text.upper(), label) for text, label in rows] + [(rows[0][0], "other")])
    for name in PARTS:
        assert min(Counter(text.lower() for text in parts.texts(name)).values()) >= 2
    audit = json.loads((tmp_path / "split/audit.json").read_text())
    assert (audit["duplicate_rows"], audit["texts_with_several_labels"], audit["test_texts_in_train"]) == (
        101,
        1,
        0,
    )


def test_a_group_stays_on_one_side_and_in_one_fold(tmp_path):
    rows = [
        (f"{text} g{number % 60}", label, number % 60) for number, (text, label) in enumerate(numbered(600))
    ]
    parts = split(tmp_path, rows, "group", group="extra")
    groups = np.array([text.split()[-1] for text in parts.texts(*PARTS)])
    assert len(parts.folds) == 5
    for fit, held in [*parts.folds, (parts.part < 2, parts.part == 2), (parts.part == 0, parts.part == 1)]:
        assert not set(groups[fit]) & set(groups[held])
    assert not any((fit | held)[parts.part == 2].any() for fit, held in parts.folds)


def test_by_order_nothing_learns_from_later_rows(tmp_path):
    rows = [(*row, date(2020, 1, 1) + timedelta(number)) for number, row in enumerate(numbered(300))]
    parts = split(tmp_path, rows[::-1], "order", order="extra")
    days = np.array([int(text.split()[-1]) for text in parts.texts(*PARTS)])
    assert sorted(days[parts.part == 2]) == list(range(270, 300))
    assert all(days[fit].max() < days[held].min() for fit, held in parts.folds)


def test_texts_that_a_starting_model_has_learned_judge_nothing(tmp_path):
    rows = numbered(400)
    seen = [text for text, _ in rows[:200]]
    parts = split(tmp_path, rows, "stratified", seen=[f"{text}!" for text in seen])
    assert parts.mask("test").sum() == 20
    texts = np.array(list(parts.texts(*PARTS)))
    for judged in parts.part > 0, *(held for _, held in parts.folds):
        assert not set(texts[judged]) & set(seen)
    with pytest.raises(InputError, match="that the `start_from` model has not seen"):
        split(tmp_path, rows[:200], seen=seen)


def test_labels_that_differ_by_case_are_one_class_and_a_lone_row_goes_to_train(tmp_path):
    rows = [
        (f"t{number}", ["No\u00a0Good", "no good", "no good", "ham"][number % 4]) for number in range(80)
    ] + [("x", "lone")]
    parts = split(tmp_path, rows)
    assert parts.targets.classes == ("ham", "lone", "no good")
    assert parts.part[parts.targets.indices == 1].tolist() == [0]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(f"t{number}", "a") for number in range(20)], "every row has the label 'a'"),
        ([(f"t{number}", number) for number in range(20)], "20 distinct values in 20 rows"),
        ([("one", "a"), ("two", "b")], "too few distinct texts"),
    ],
)
def test_rows_that_leave_nothing_to_learn_are_refused(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        split(tmp_path, rows)
