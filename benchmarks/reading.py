"""Each input format against pandas, which checks and cleans nothing."""

from functools import partial

import pandas as pd

from benchmarks.data import FOLDER, labelled
from benchmarks.timing import row, seconds
from textsweep.corpus.rows import Accounting, labelled_rows
from textsweep.settings.data import Columns, Source

FORMATS = {
    "csv": (partial(pd.DataFrame.to_csv, index=False), pd.read_csv),
    "tsv.gz": (partial(pd.DataFrame.to_csv, index=False, sep="\t"), partial(pd.read_csv, sep="\t")),
    "jsonl": (partial(pd.DataFrame.to_json, orient="records", lines=True), partial(pd.read_json, lines=True)),
    "json": (partial(pd.DataFrame.to_json, orient="records"), pd.read_json),
    "parquet": (pd.DataFrame.to_parquet, pd.read_parquet),
    "xlsx": (partial(pd.DataFrame.to_excel, index=False), partial(pd.read_excel, engine="calamine")),
}


def read(path):
    return sum(
        1 for _ in labelled_rows(Source(path=str(path)), Columns(text=["text"], label="label"), Accounting())
    )


def rows():
    for count in 5000, 200_000:
        texts, labels = (values[:count] for values in labelled("all-news"))
        table, given = pd.DataFrame({"text": texts, "label": labels}), f"{count:,} headlines"
        for ending, (write, peer) in FORMATS.items():
            write(table, path := FOLDER / f"table.{ending}")
            yield row(
                f"read {ending}",
                "Python",
                given,
                seconds(partial(read, path)),
                {"pandas": seconds(partial(peer, path))},
            )
        (path := FOLDER / "lines.txt").write_text(
            "".join(f"__label__{c} {t}\n" for t, c in zip(texts, labels, strict=True))
        )
        yield row("read fastText lines", "Python", given, seconds(partial(read, path)))
    for number, (text, label) in enumerate(zip(texts[:20_000], labels, strict=False)):
        (FOLDER / "classes" / label).mkdir(parents=True, exist_ok=True)
        (FOLDER / "classes" / label / f"{number}.txt").write_text(text)
    from sklearn.datasets import load_files

    peers = {"load_files": seconds(lambda: load_files(FOLDER / "classes", encoding="utf-8"))}
    yield row(
        "read a folder per class", "Python", "20,000 files", seconds(lambda: read(FOLDER / "classes")), peers
    )
