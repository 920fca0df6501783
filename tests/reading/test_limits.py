"""Each limit, passed under a cap on memory and processor time."""

import gzip
import zipfile

import pytest
from support import call, write_csv

# A limit on address space would not do, as Arrow reserves a gigabyte that it never uses.
MEASURED = """
import resource, subprocess, sys
code = subprocess.call(["bash", "-c", sys.argv[1]])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""


def long_text(folder):
    write_csv(folder / "a.csv", [("word " * 2_000_001, "a"), ("short", "b")])
    return "a.csv"


def endless_line(folder):
    with (folder / "a.jsonl").open("w") as file:
        file.writelines(['{"label": "a", "text": "', *["word " * 200_000] * 130])
    return "a.jsonl"


def long_label(folder):
    write_csv(folder / "a.csv", [("text", "x" * 1001)])
    return "a.csv"


def many_classes(folder):
    write_csv(folder / "a.csv", [("text", number // 2) for number in range(100_002)])
    return "a.csv"


def deep_json(folder):
    (folder / "a.jsonl").write_text(
        '{"text": "x", "label": "a", "more": ' + "[" * 100_000 + "]" * 100_000 + "}"
    )
    return "a.jsonl"


def zip_bomb(folder):
    with (
        zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("a.csv", "w") as file,
    ):
        file.writelines([b"text,label\n", *[b"a,b\n" * 250_000] * 110])
    return "a.zip"


def gzip_bomb(folder):
    (folder / "a.csv.gz").write_bytes(
        gzip.compress(b"text,label\n") + gzip.compress(b"a,b\n" * 2_500_000) * 500
    )
    return "a.csv.gz"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (long_text, "limit of 10,000,000 characters"),
        (endless_line, "limit of 10,000,000 characters"),
        (long_label, "limit of 1,000 characters"),
        (many_classes, "limit of 50,000 distinct values"),
        (deep_json, "limit of 100"),
        (zip_bomb, "limit of 200 times its size"),
        (gzip_bomb, "limit of 200 times its size"),
    ],
)
def test_past_a_limit_comes_a_refusal(tmp_path, make, message):
    done = call(
        "python", "-c", MEASURED, f"ulimit -t 10; textsweep init {make(tmp_path)}", cwd=tmp_path, code=1
    )
    assert message in done.stderr
    assert int(done.stdout.split()[-1]) < 1_000_000  # kilobytes
