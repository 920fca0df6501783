import gzip
import json
import tarfile
import unicodedata
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import read, read_parts, write_csv

from textsweep import InputError
from textsweep.reading import streams
from textsweep.reading.accounting import Accounting
from textsweep.reading.unlabelled import unlabelled_batches
from textsweep.settings.data import Reading, Source

ROWS = [("Café closed", "NA"), ("null", "007"), ("two words", "日本語")]
CLEAN = "text,label\nCafé closed,NA\nnull,007\ntwo words,日本語\n"


def saved(folder, text, name="a.csv", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("two words", '"two\r\nwords"'),
        CLEAN.replace("\n", "\n\n,\n"),
        "Tickets, exported on Monday\n\n" + CLEAN,
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("text,label", " Text , LABEL"),
        CLEAN.replace(",NA", ", NA "),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN + "Total,3\n",
        CLEAN.replace("null", '\ufeff"Text","Label"\nnull'),
        CLEAN.replace(",", ", ").replace("007", '"007"'),
        "sep=;\n" + CLEAN.replace(",", ";"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text):
    assert read(saved(tmp_path, text)) == ROWS


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-8"])
@pytest.mark.parametrize("setting", [None, "cp1252"])
def test_a_byte_order_mark_decides_the_encoding(tmp_path, encoding, setting):
    text = "\ufeff" * (encoding in ("utf-16-be", "utf-8")) + CLEAN.replace(",", "\t")
    assert read(saved(tmp_path, text, "a.txt", encoding), encoding=setting) == ROWS


def test_lines_above_the_header_are_counted(tmp_path):
    counts = Accounting()
    read(saved(tmp_path, "Tickets\nExported by,the help desk\n\n" + CLEAN), counts=counts)
    assert str(counts).endswith("3 kept, 2 skipped (lines above the header)")


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet"])
def test_the_label_cannot_enter_the_text_under_another_spelling(tmp_path, name):
    frame = pd.DataFrame({"body": ["x"], "Ticket-Queue": ["y"]})
    writers = {"a.csv": frame.to_csv, "a.parquet": frame.to_parquet}
    writers.get(name, lambda path: frame.to_json(path, orient="records", lines=True))(tmp_path / name)
    with pytest.raises(InputError, match="both text and label"):
        read(tmp_path / name, text=["body", "ticket queue"], label="ticket_queue")


def test_a_backslash_that_escapes_nothing_is_text(tmp_path):
    file = saved(
        tmp_path,
        r"""text,label
"a \"b\" in C:\temp\new, \\host",x
""",
    )
    assert read(file) == [(r'a "b" in C:\temp\new, \\host', "x")]


def test_the_whole_file_decides_whether_it_is_quoted_and_lines_count_across_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 64)
    rows = [('"Whole"', "a"), *[("plain text", "b")] * 100, ('"Both" ends', "b")]
    assert read(saved(tmp_path, "text\tlabel\n" + "".join(f"{t}\t{c}\n" for t, c in rows), "a.tsv")) == rows
    start = "text,label\n" + '"two\nlines, and a comma",a\n' * 100
    assert read(saved(tmp_path, start + '"a \\"b\\" c",b\n'))[-1] == ('a "b" c', "b")
    for end, message in (
        ('"open,b\n', "a quote opens"),
        ("a, b,b\n", "the row has 3"),
        ("é,b\n", "these bytes"),
    ):
        with pytest.raises(InputError, match=f"line 202: {message}"):
            read(saved(tmp_path, start + end, encoding="cp1252"))


def test_json_lines_may_change_their_types_and_spellings_far_down(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 4096)
    usual = '{"text": "x", "label": 1}\n' * 1500
    file = saved(
        tmp_path, usual + '{"text": "y", "label": "b"}\n' + usual + '{"Text": "z", "label": 2.0}', "a.jsonl"
    )
    assert read(file) == [*[("x", "1")] * 1500, ("y", "b"), *[("x", "1")] * 1500, ("z", "2")]
    with pytest.raises(InputError, match="line 1501: this is not JSON"):
        read(saved(tmp_path, usual + "oops\n" + usual, "a.jsonl"))


def test_tabs_without_quoting_keep_every_row(tmp_path):
    rows = [('"Opens and never closes', "a"), ("plain", "b"), ('closes"', "a"), ('"Both" ends', "b")]
    assert read(saved(tmp_path, "text\tlabel\n" + "".join(f"{t}\t{c}\n" for t, c in rows), "a.tsv")) == rows


def test_quotes_escaped_by_a_backslash_are_read(tmp_path):
    file = saved(tmp_path, 'id\tlabel\ttext\n"1"\t0\t"say \\"no\\" now"\n', "a.tsv")
    assert read(file) == [('say "no" now', "0")]


def test_text_that_spills_into_unnamed_columns_is_kept(tmp_path):
    file = saved(tmp_path, "label,text,,\na,one,,\nb,two, three,four\na,five,,\n")
    assert read(file)[1] == ("two, three,four", "b")


def test_several_text_columns_are_joined(tmp_path):
    file = saved(tmp_path, "subject,body,label\nHi,there,a\n,alone,b\n")
    assert read(file, text=["subject", "body"]) == [("Hi there", "a"), ("alone", "b")]


def test_a_spreadsheets_number_is_what_people_see(tmp_path):
    pd.DataFrame({"text": ["a", 2.5, "c"], "label": [1, None, 2]}).to_excel(tmp_path / "a.xlsx", index=False)
    assert read(tmp_path / "a.xlsx") == [("a", "1"), ("c", "2")]


def test_a_label_merged_over_rows_stands_in_each(tmp_path):
    book = openpyxl.Workbook()
    for row in [], [None, "label", "text"], [None, "a", "one"], [None, None, "two"], [None, None, "three"]:
        book.active.append(row)
    book.active.merge_cells("B3:B4")
    book.create_sheet("empty")
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == [("one", "a"), ("two", "a")]


def test_archives_and_compression_change_nothing(tmp_path):
    file = saved(tmp_path, CLEAN)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(file.read_bytes()))
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(file, "inner/a.csv")
        archive.writestr("__MACOSX/._a.csv", "x")
    with tarfile.open(tmp_path / "a.tar.xz", "w:xz") as archive:
        archive.add(file, "outside.csv")
        archive.add(tmp_path / "a.csv.gz", "b.csv.gz")
    assert read(tmp_path / "a.csv.gz") == read(tmp_path / "a.zip") == ROWS
    assert read(tmp_path / "a.tar.xz", member="b.csv.gz") == ROWS
    assert read(tmp_path / "a.tar.xz") == 2 * ROWS
    with pytest.raises(InputError, match=r"Set `member`.*outside\.csv"):
        read(tmp_path / "a.tar.xz", columns=["text", "label"])


def test_stanfords_layout_gives_two_classes(tmp_path):
    names = ["README", "imdb.vocab", "train/urls_pos.txt", "train/unsup/0.txt"]
    names += [f"{part}/{label}/1.txt" for part in ("train", "test") for label in ("neg", "pos")]
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in names:
            archive.writestr(f"aclImdb/{name}", name)
    counts = Accounting()
    assert read(tmp_path / "a.zip", counts=counts) == [(name, name.split("/")[1]) for name in names[4:]]
    assert read_parts(tmp_path / "a.zip") == {"train": 2, "test": 2}
    assert (counts.without_label, counts.skipped) == (1, {"other files": 2})


def test_every_row_is_accounted_for(tmp_path):
    file, counts = saved(tmp_path, "text,label,x\na,1,y\nb,2,n\nc,,y\n ,1,y\nd,2,Y\n"), Accounting()
    read(file, keep={"x": ["y"]}, counts=counts)
    assert counts == Accounting(read=5, filtered_out=1, without_label=1, without_text=1, kept=2)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "body,queue\nx,y\n", "no column 'text', 'label'. Found: 'body', 'queue'"),
        ("a.csv", "", "the file is empty"),
        ("a.csv", "text,label\nfine,a\ncafé,b\n", "line 3: these bytes are not UTF-8. Set `encoding`"),
        ("a.csv", 'text,label\n"open,a\nswallowed,b\nclosed",a\nfine,b\nfine,a\n', "line 2: a quote opens"),
        ("a.csv", "text,label\none,a\ntwo, and more,b\n", "line 3: the row has 3 cells for 2 columns"),
        (
            "a.csv",
            "text,label,note\none,a,\ntwo,b,\nthree, four,b,\n",
            "line 4: the row has 4 cells for 3 columns",
        ),
        (
            "a.csv",
            "one,a\ntwo,b\ntext,label\nthree,a\n",
            "line 3: the header stands below lines that look like rows",
        ),
        (
            "a.csv",
            "text,label\none,a\nlabel,text\nb,two\n",
            "line 3: a second header has the columns in another order",
        ),
        ("a.csv", "PK\3\4 and so on", "this is a .xlsx or .zip file"),
        ("a.yml", "nlu:\n- intent: greet\n", "this is YAML, which textsweep does not read"),
        ("a.arff", "@relation a\n", "this is Weka's ARFF"),
        ("a.jsonl", '{"text": "x", "label": "a"}\n{"text": oops}\n', "line 2: this is not JSON"),
        ("a.zip", "not a zip", "cannot be read"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(saved(tmp_path, text, name, "cp1252"))


def test_nothing_left_after_keep_names_what_is_there(tmp_path):
    with pytest.raises(InputError, match=r"no row is left.*such as 'NA'"):
        read(saved(tmp_path, CLEAN), keep={"label": ["spam"]})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a, b\n\nc, d\n", ["a, b", "", "c, d"]),
        ("ham\ta, b\nspam\tc\n", ["a, b", "c"]),
        ("text\nhello\n", ["hello"]),
    ],
)
def test_a_plain_file_to_label_may_or_may_not_look_like_the_training_file(tmp_path, text, expected):
    source, reading = Source(path=str(saved(tmp_path, text, "new.txt"))), Reading(columns=["label", "text"])
    assert [text for _, texts in unlabelled_batches(source, reading, None) for text in texts] == expected


def test_a_table_with_other_columns_is_not_taken_for_lines_of_text(tmp_path):
    source = Source(path=str(saved(tmp_path, "id,message\n1,hello there\n", "new.txt")))
    with pytest.raises(InputError, match=r"no column 'text'\. Found: 'id', 'message'"):
        list(unlabelled_batches(source, Reading(), None))


WRITERS = {
    "a.csv": write_csv,
    "a.tsv": lambda path, rows: write_csv(path, rows, delimiter="\t"),
    "a.jsonl": lambda path, rows: path.write_text(
        "\n".join(json.dumps({"text": t, "label": c}) for t, c in rows)
    ),
    "a.json": lambda path, rows: path.write_text(
        json.dumps([{"text": t, "label": c} for t, c in rows], indent=1)
    ),
    "a.parquet": lambda path, rows: pd.DataFrame(rows, columns=["text", "label"]).to_parquet(path),
    "a.xlsx": lambda path, rows: pd.DataFrame(rows, columns=["text", "label"]).to_excel(path, index=False),
}
CELLS = st.text(
    st.sampled_from(list("\",;\\'|\t\n 0é")) | st.characters(categories=["L", "N", "P", "So"]),
    min_size=1,
    max_size=12,
)


@pytest.mark.parametrize("block_bytes", [16, 1 << 20])
@pytest.mark.parametrize("name", WRITERS)
@given(rows=st.lists(st.tuples(CELLS.filter(str.strip), CELLS.filter(str.strip)), min_size=1, max_size=6))
def test_any_texts_and_labels_come_back_the_same(tmp_path, monkeypatch, name, block_bytes, rows):
    monkeypatch.setattr(streams, "BLOCK_BYTES", block_bytes)
    WRITERS[name](tmp_path / name, rows)
    spaces = str.maketrans("\t\n", "  ")
    expected = [
        tuple(unicodedata.normalize("NFC", cell).strip() for cell in (t.translate(spaces), c))
        for t, c in rows
    ]
    assert read(tmp_path / name, label_separator="none") == expected


@given(
    rows=st.lists(st.tuples(CELLS.filter(str.strip), st.text("ab7-é", min_size=1)), min_size=1, max_size=6)
)
def test_any_texts_come_back_from_fasttext_lines_and_folders(tmp_path_factory, rows):
    rows = [(unicodedata.normalize("NFC", " ".join(text.split())), label) for text, label in rows] + [
        ("x", "other")
    ]
    folder = tmp_path_factory.mktemp("classes")
    assert read(saved(folder, "".join(f"__label__{label} {text}\n" for text, label in rows), "a.txt")) == rows
    for number, (text, label) in enumerate(rows):
        (folder / label).mkdir(exist_ok=True)
        saved(folder / label, text, f"{number}.txt")
    assert sorted(read(folder)) == sorted(rows)
