"""Models at work, against fastText with the same kind of n-grams, whose texts are prepared before its clock starts."""

import os
from functools import partial
from unittest.mock import patch

import pandas as pd

from benchmarks.data import FOLDER, command, labelled
from benchmarks.peers import fasttext_file, for_fasttext, train_fasttext
from benchmarks.timing import race
from textsweep import TextClassifier
from textsweep.compute.parallel import THREADS_VARIABLE

WORDS = {"wordNgrams": 2, "dim": 50, "bucket": 1_000_000}
CHARACTERS = WORDS | {"minn": 2, "maxn": 4}
LOAD = "import fasttext, sys; model = fasttext.load_model('model.bin'); "
LABEL_LINES = (
    LOAD + "print(*(label for [label] in model.predict(sys.stdin.read().splitlines())[0]), sep='\\n')"
)
CALLS = 1000

textsweep, python = partial(partial, command, "textsweep"), partial(partial, command, "python", "-c")


def in_python(work, model, peer, texts, unit, **options):
    prepared = list(map(for_fasttext, texts))
    theirs = {"fastText": partial(peer.predict, prepared, **options)}
    return race(work, "Python", f"{len(texts):,} {unit}s", partial(model.predict, texts), theirs)


def one_at_a_time(model, peer, texts, unit):
    texts, prepared = texts[:CALLS], list(map(for_fasttext, texts[:CALLS]))
    theirs = {"fastText": lambda: [peer.predict([text]) for text in prepared]}
    yield race(
        "predict",
        "Python",
        f"one {unit}",
        lambda: [model.predict([text]) for text in texts],
        theirs,
        calls=CALLS,
    )
    yield race("explain", "Python", f"one {unit}", lambda: list(map(model.explain, texts[:100])), calls=100)


def by_command(model, peer, texts, labels, unit):
    model.save(FOLDER / "model.npz")
    peer.save_model(str(FOLDER / "model.bin"))
    pd.DataFrame({"text": texts, "label": labels}).to_csv(FOLDER / "texts.csv", index=False)
    fasttext_file(FOLDER / "texts.txt", texts, labels)
    given = f"{len(texts):,} {unit}s"
    for size, lines in (given, texts), (f"one {unit}", texts[:1]):
        ours = textsweep("predict", "model.npz", stdin="\n".join(lines))
        theirs = {"fastText": python(LABEL_LINES, stdin="\n".join(map(for_fasttext, lines)))}
        yield race("predict, from a pipe", "command", size, ours, theirs)
    yield race("predict, from CSV", "command", given, textsweep("predict", "model.npz", "texts.csv"))
    theirs = {"fastText": python(LOAD + "print(model.test('texts.txt'))")}
    yield race("evaluate", "command", given, textsweep("evaluate", "model.npz", "texts.csv"), theirs)


def one_class_a_row(training, texts, labels, unit):
    file = fasttext_file(FOLDER / "train.txt", *training)
    peer = train_fasttext(file, **WORDS)
    for features in "bow", "hashed":
        model = TextClassifier(features).fit(*training).model_
        yield in_python(f"predict, `{features}`, words only", model, peer, texts, unit)
    model, peer = TextClassifier("ngrams").fit(*training).model_, train_fasttext(file, **CHARACTERS)
    yield in_python("predict, `ngrams`", model, peer, texts, unit)
    with patch.dict(os.environ, {THREADS_VARIABLE: "1"}):
        yield in_python("predict, `ngrams`, one thread", model, peer, texts, unit)
    yield from one_at_a_time(model, peer, texts, unit)
    yield from by_command(model, peer, texts, labels, unit)


def many_labels():
    """Both give the labels that pass a threshold."""
    training, (texts, _) = labelled("cooking"), labelled("cooking", "test")
    model = TextClassifier("ngrams").fit(*training).model_
    peer = train_fasttext(fasttext_file(FOLDER / "train.txt", *training), loss="ova", epoch=1, **CHARACTERS)
    for some in texts[:100], texts * 10:
        yield in_python("predict 736 labels", model, peer, some, "question", k=-1, threshold=0.5)


def rows():
    yield from one_class_a_row(labelled("news-by-id"), *labelled("all-news"), "headline")
    yield from one_class_a_row(labelled("imdb"), *labelled("imdb", "test"), "review")
    yield from many_labels()
