"""The public data sets, and a project folder to run them in."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from textsweep.files.folder import Folder
from textsweep.reading.accounting import Accounting
from textsweep.reading.rows import labelled_batches
from textsweep.settings.config import parse_config
from textsweep.settings.data import PARTS
from textsweep.splitting.folder import SplitFolder

DATA = Path(os.environ["TEXTSWEEP_DATA"]).resolve()
SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)


def _files(**names):
    return {part: str(DATA / name) for part, name in names.items()}


def _cooking():
    """The usual split tests on the last 3,000 lines."""
    lines = (DATA / "cooking/cooking.stackexchange.txt").read_bytes().splitlines(keepends=True)
    paths = {part: FOLDER / f"cooking.{part}.txt" for part in ("train", "test")}
    paths["train"].write_bytes(b"".join(lines[:-3000]))
    paths["test"].write_bytes(b"".join(lines[-3000:]))
    return {part: str(path) for part, path in paths.items()}


def _nlupp(domain):
    paths = _files(**{part: f"nlupp/{domain}-{part}.jsonl" for part in ("train", "test")})
    return {"path": paths, "text": "text", "label": "intents"}


_NEWS = {
    "columns": ["id", "title", "url", "publisher", "category", "story", "hostname", "timestamp"],
    "text": "title",
    "label": "category",
}
_ZIP = _NEWS | {"path": str(DATA / "NewsAggregatorDataset.zip"), "member": "newsCorpora.csv"}
_RECIPE = {"features": {"bow": {"max_count": 299}}}
_PLAIN = {"text": "text", "label": "label"}
PUBLISHERS = ["Reuters", "Huffington Post", "Businessweek", "Contactmusic.com", "Daily Mail"]
DATASETS = {
    "news": _ZIP | _RECIPE | {"keep": {"publisher": PUBLISHERS}, "split": {"by": "stratified"}},
    "all-news": _ZIP,
    "news-by-id": _NEWS
    | _RECIPE
    | {"path": _files(**{part: f"news-by-id/{part}.tsv" for part in ("train", "valid", "test")})},
    "imdb": _PLAIN | {"path": str(DATA / "aclImdb.tar.gz")},
    "banking77": {
        "path": _files(train="banking77/train.csv", test="banking77/test.csv"),
        "text": "text",
        "label": "category",
    },
    "trec": _PLAIN | {"path": _files(train="trec/train.tsv", test="trec/test.tsv")},
    "thucnews": _PLAIN
    | {
        "path": _files(train="thucnews/dev.txt", test="thucnews/test.txt"),
        "columns": ["text", "label"],
        "language": "zh",
    },
    "sms": _PLAIN | {"path": str(DATA / "sms-spam/SMSSpamCollection"), "columns": ["label", "text"]},
    "stories": _ZIP | {"label": "story"},
    "cooking": _PLAIN | {"path": _cooking()},
    "goemotions": _PLAIN
    | {"path": _files(train="goemotions/train.tsv", valid="goemotions/dev.tsv", test="goemotions/test.tsv")}
    | {"columns": ["text", "label", "id"], "label_separator": ","},
    "nlupp-banking": _nlupp("banking"),
    "nlupp-hotels": _nlupp("hotels"),
}


@cache
def labelled(name, part="train"):
    """Shuffled texts and labels. A data set without parts is all train."""
    [dataset] = parse_config({"datasets": {name: DATASETS[name]}}).values()
    source = dataset.sources.get(part) or dataset.sources["all"]
    rows = [
        (text, batch.label_sets[code].labels)
        for batch in labelled_batches(source, dataset.columns, Accounting())
        if batch.part is None or batch.part.name.lower() == part
        for text, code in zip(batch.texts.to_pylist(), batch.label_set, strict=True)
    ]
    texts, labels = zip(*(rows[at] for at in np.random.default_rng(0).permutation(len(rows))), strict=True)
    return list(texts), list(labels) if any(len(own) != 1 for own in labels) else [
        label for [label] in labels
    ]


def few_messages():
    """A data set of 200 rows in five classes."""
    texts, labels = labelled("banking77")
    table = pd.DataFrame({"text": texts, "label": labels})
    table[table.label.isin(labels[:5])][:200].to_csv(FOLDER / "small.csv")
    return _PLAIN | {"path": str(FOLDER / "small.csv")}


def megabytes(paths):
    size = sum(path.stat().st_size for path in paths) / 1e6
    return f"{size:,.0f} MB" if size > 10 else f"{size:.2g} MB"


def command(name, *arguments, folder=FOLDER, stdin=None, codes=(0,), source=None):
    """`source` is a folder with another version of textsweep."""
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    program = Path(sys.executable).with_name(name)
    done = subprocess.run(
        [program, *map(str, arguments)],
        cwd=folder,
        input=stdin,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode in codes, done.stderr
    return done.stdout


class Project:
    def __init__(self, name, dataset, source=None, **sections):
        self.folder, self.config = (
            Path(tempfile.mkdtemp(dir=FOLDER)),
            {"datasets": {name: dict(dataset)}} | sections,
        )
        self.results = self.folder / "results" / name
        self.command = partial(command, folder=self.folder, source=source)
        self.command("textsweep", "init")

    def run(self):
        (self.folder / "config.yaml").write_text(yaml.safe_dump(self.config))
        self.command("snakemake", "--cores", 4)
        return self

    def test_figures(self):
        return json.loads((self.results / "metrics.json").read_bytes())["test"]

    def split(self):
        """The texts, their targets and their parts, for a peer to train on."""
        split = SplitFolder.open(Folder(self.results / "split"))
        return np.array(list(split.texts(*PARTS)), object), split.targets, split.part

    def run_afresh(self):
        shutil.rmtree(self.results, ignore_errors=True)
        return self.run()
