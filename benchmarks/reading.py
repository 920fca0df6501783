"""Reading, cleaning and counting rows, against pandas doing the same with its fastest engine."""

from collections import Counter
from functools import partial
from itertools import cycle, islice

import numpy as np
import pandas as pd
from sklearn.datasets import load_files

from benchmarks.data import FOLDER, labelled
from benchmarks.timing import race
from textsweep.reading.accounting import Accounting
from textsweep.reading.rows import labelled_batches
from textsweep.settings.data import Columns, Source

ARROW = {"engine": "pyarrow", "dtype_backend": "pyarrow"}
FORMATS = {
    "csv": (partial(pd.DataFrame.to_csv, index=False), partial(pd.read_csv, **ARROW)),
    "tsv": (partial(pd.DataFrame.to_csv, index=False, sep="\t"), partial(pd.read_csv, sep="\t", **ARROW)),
    "jsonl": (
        partial(pd.DataFrame.to_json, orient="records", lines=True),
        partial(pd.read_json, lines=True, **ARROW),
    ),
    "parquet": (pd.DataFrame.to_parquet, partial(pd.read_parquet, **ARROW)),
}
SMALLER_FORMATS = {
    "json": (partial(pd.DataFrame.to_json, orient="records"), pd.read_json),
    "xlsx": (partial(pd.DataFrame.to_excel, index=False), partial(pd.read_excel, engine="calamine")),
}


def ours(path):
    counts = Counter()
    for batch in labelled_batches(
        Source(path=str(path)), Columns(text=["text"], label="label"), Accounting()
    ):
        rows = np.bincount(batch.label_set).tolist()
        counts.update({own.labels[0]: count for own, count in zip(batch.label_sets, rows, strict=True)})
    return dict(counts)


def with_pandas(parse, path):
    """As an expert would: labels are cleaned as categories, and only texts beyond ASCII are normalized."""
    table = parse(path)
    texts = table.text.str.replace("\r\n|[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]", " ", regex=True).str.strip()
    accented = ~texts.str.isascii()
    texts[accented] = texts[accented].str.normalize("NFC")
    labels = table.label.astype("category").cat.rename_categories(str.strip)
    return labels[(texts != "") & (labels != "")].value_counts().to_dict()


def agreeing(counts, expected):
    assert counts == expected
    return ""


def rows():
    for count in 200_000, 2_000_000:
        texts, labels = (list(islice(cycle(values), count)) for values in labelled("all-news"))
        table = pd.DataFrame({"text": texts, "label": labels})
        for ending, (write, parse) in (FORMATS | (SMALLER_FORMATS if count < 10**6 else {})).items():
            write(table, path := FOLDER / f"table.{ending}")
            theirs = {"pandas": partial(with_pandas, parse, path)}
            yield race(
                f"read {ending}", "Python", f"{count:,} headlines", partial(ours, path), theirs, agreeing
            )
    for number, (text, label) in enumerate(zip(texts[:20_000], labels, strict=False)):
        (FOLDER / "classes" / label).mkdir(parents=True, exist_ok=True)
        (FOLDER / "classes" / label / f"{number}.txt").write_text(text)
    theirs = {"load_files": partial(load_files, FOLDER / "classes", encoding="utf-8")}
    yield race("read a folder per class", "Python", "20,000 files", partial(ours, FOLDER / "classes"), theirs)
