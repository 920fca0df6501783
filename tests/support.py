"""Made-up data, and a project that runs the real commands."""

import csv
import json
import os
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import yaml

from textsweep.compute.sparse import SparseRows
from textsweep.learners.problem import Problem
from textsweep.model.scores import Scores
from textsweep.model.softmax_head import SoftmaxHead
from textsweep.reading.accounting import Accounting
from textsweep.reading.classes import Classes
from textsweep.reading.rows import labelled_batches
from textsweep.reading.targets import Targets
from textsweep.settings.data import Columns, Source
from textsweep.settings.learners import LEARNERS
from textsweep.tasks import single_label
from textsweep.training.corpus import Corpus

needs_encoders = pytest.mark.skipif(
    not os.environ.get("TEXTSWEEP_TEST_EMBEDDINGS"),
    reason="downloads 180 MB: set TEXTSWEEP_TEST_EMBEDDINGS=1",
)
LINEAR_LEARNERS = [name for name, learner in LEARNERS.items() if not learner.tunes]
ROOT = Path(__file__).parents[1]
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

TOPICS = [
    "invoice refund charged payment card price bill overdue",
    "parcel delivery courier tracking late address shipped box",
    "password login locked reset email account code access",
    "crash error freezes update screen button install slow",
]
FILLER = "my the is was please help today again why cannot still with our it a for and not very thanks"


def tickets(count, labels=("billing", "shipping", "account"), seed=0):
    """Rows of a text and a label. A word in six comes from another topic, so that no model is perfect."""
    rng, rows = random.Random(seed), []
    for _ in range(count):
        topic = rng.randrange(len(labels))
        words = [
            rng.choice(TOPICS[topic if rng.random() > 1 / 6 else rng.randrange(4)].split()) for _ in range(2)
        ]
        words += rng.choices(FILLER.split(), k=rng.randint(3, 8))
        rows.append((" ".join(rng.sample(words, len(words))), labels[topic]))
    return rows


def tagged_tickets(count, tags=("billing", "shipping", "account", "app"), seed=0):
    """Rows of a text and a list of up to three tags. One tag in ten has left no word in its text."""
    rng, rows = random.Random(seed), []
    for _ in range(count):
        topics = sorted(rng.sample(range(len(tags)), rng.choice([0, 1, 1, 1, 2, 2, 3])))
        words = [
            word for topic in topics if rng.random() > 0.1 for word in rng.sample(TOPICS[topic].split(), 2)
        ]
        words += rng.choices(FILLER.split(), k=rng.randint(3, 8))
        rows.append((" ".join(rng.sample(words, len(words))), [tags[topic] for topic in topics]))
    return rows


def stories(classes, rows_each, seed=0):
    """Rows of many classes. A text has three of its class's five words, which come from a common stock."""
    rng = random.Random(0)
    stock = [made_up_word(rng) for _ in range(2 * classes)]
    own_words = [rng.sample(stock, 5) for _ in range(classes)]
    rng.seed(seed)
    return [
        (
            " ".join(rng.sample(words, 3) + rng.sample(stock, 2) + rng.choices(FILLER.split(), k=2)),
            f"story {number}",
        )
        for number, words in enumerate(own_words)
        for _ in range(rows_each)
    ]


def write_csv(path, rows, header=("text", "label"), **dialect):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows([header, *rows])
    return path


def read_table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="," if path.suffix == ".csv" else "\t"))


def batches(path, text=("text",), label="label", keep=None, label_separator=None, counts=None, **form):
    columns = Columns(text=list(text), label=label, keep=keep or {}, label_separator=label_separator)
    source = Source(path=list(map(str, path)) if isinstance(path, list) else str(path), **form)
    return list(labelled_batches(source, columns, counts or Accounting()))


def read(path, **settings):
    """Each row's text, followed by its labels."""
    return [
        (text, *batch.label_sets[code].labels)
        for batch in batches(path, **settings)
        for text, code in zip(batch.texts.to_pylist(), batch.label_set, strict=True)
    ]


def read_parts(path, **settings):
    """The number of rows by part."""
    counts = Counter()
    for batch in batches(path, **settings):
        counts[batch.part if batch.part is None else batch.part.name.lower()] += len(batch.texts)
    return counts


def targets_of(numbers, classes=None):
    return Targets.from_numbers(
        Classes(f"c{at}" for at in range(classes or max(numbers) + 1)), np.array(numbers)
    )


def outcome_of(scores, labels, temperature=1.0):
    targets = targets_of(labels, scores.shape[1])
    return single_label.SingleLabelOutcome(Scores(scores), targets, SoftmaxHead(targets.classes, temperature))


def corpus_of(features, texts, labels):
    return Corpus.in_memory(features, list(texts), single_label, targets_of(labels), 0)


def problem_of(dense, labels):
    blocks = [sparse(block) for block in np.array_split(dense, 3)]
    return Problem(blocks, single_label.loss(targets_of(labels)), dense.shape[1], seed=0)


def counts_problem(classes, rows=300, width=40):
    """A problem of counts, the same counts as a dense matrix, and the labels. The first class is the largest."""
    rng = np.random.default_rng(classes)
    labels = rng.permutation(np.arange(rows) % (classes + 1) % classes)
    dense = rng.poisson(0.2 + 0.3 * rng.random((classes, width))[labels]).astype(float)
    return problem_of(dense, labels), dense, labels


def made_up_word(rng):
    return "".join(rng.choice("bdfgklmnprstv") + rng.choice("aeiou") for _ in range(3))


def sparse(dense):
    rows, columns = np.nonzero(dense)
    indptr = np.searchsorted(rows, np.arange(len(dense) + 1)).astype(np.int64)
    return SparseRows(
        indptr, columns.astype(np.int32), dense[rows, columns].astype(np.float32), dense.shape[1]
    )


def call(*command, cwd=None, stdin=None, code=0, env=None):
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        input=stdin,
        env=ENVIRONMENT | (env or {}),
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == code, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def small_config(**dataset):
    """Few jobs, none of which imports spaCy."""
    return {
        "datasets": {"toy": {"path": "data/toy.csv", "text": "text", "label": "label"} | dataset},
        "features": {"words": {"kind": "ngrams", "bits": 18}},
        "baseline": {"features": "words", "learner": "naive_bayes"},
        "sweeps": {"svm": {"features": "words", "learner": "svm", "grid": {"C": [0.1, 1]}}},
    }


class Project:
    def __init__(self, folder, config=None, rows=None):
        self.folder, self.results = folder, folder / "results"
        folder.mkdir(parents=True, exist_ok=True)
        call("textsweep", "init", cwd=folder)
        self.configure(config or small_config())
        write_csv(folder / "data/toy.csv", rows or tickets(150))

    def configure(self, config):
        (self.folder / "config.yaml").write_text(yaml.safe_dump(config, allow_unicode=True), "utf-8")

    def run(self, *arguments, cores=2, **options):
        return call("snakemake", "--cores", cores, *arguments, cwd=self.folder, **options)

    def start(self):
        command = ["snakemake", "--cores", "2"]
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=ENVIRONMENT,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def json(self, name):
        return json.loads((self.results / name).read_bytes())

    def times(self):
        return {
            str(path.relative_to(self.results)): path.stat().st_mtime_ns
            for path in self.results.rglob("*")
            if path.is_file()
        }

    def contents(self, dataset):
        """Every result but logs, timings and what tells of earlier runs."""
        folder, found = self.results / dataset, {}
        for path in folder.rglob("*"):
            if (
                path.is_file()
                and not {"logs", "history"} & set(path.relative_to(folder).parts)
                and path.stem != "passes"
            ):
                found[str(path.relative_to(folder))] = path.read_bytes()
        found["folders"] = sorted(str(path.relative_to(folder)) for path in folder.glob("[!h]*/**/"))
        found["summary.txt"] = re.sub(rb"  last run .*\n", b"", found["summary.txt"])
        found["report.html"] = re.sub(
            rb'(?s) *<dt id="since">.*?</dd>\n|timing">.*?</(span|table)>|<img src="[^"]*" alt="The passes',
            b"",
            found["report.html"],
        )
        return found
