"""Models at work, against fastText with character n-grams, whose texts are prepared before its clock starts."""

import os
from functools import partial
from unittest.mock import patch

import fasttext
import pandas as pd

from benchmarks.data import FOLDER, command, labelled
from benchmarks.peers import FASTTEXT, fasttext_file, for_fasttext
from benchmarks.timing import row, seconds
from textsweep import TextClassifier
from textsweep.compute.parallel import THREADS_VARIABLE

LOAD = "import fasttext, sys; model = fasttext.load_model('model.bin'); "
LABEL_LINES = (
    LOAD + "print(*(label for [label] in model.predict(sys.stdin.read().splitlines())[0]), sep='\\n')"
)


def against_fasttext(training, texts, labels, unit):
    settings = {"wordNgrams": 2, "minn": 2, "maxn": 4, "dim": 50, "bucket": 1_000_000} | FASTTEXT
    peer = fasttext.train_supervised(fasttext_file(FOLDER / "train.txt", *training), **settings)
    peer.save_model(str(FOLDER / "model.bin"))
    prepared, given = list(map(for_fasttext, texts)), f"{len(texts):,} {unit}s"
    theirs = {"fastText": seconds(partial(peer.predict, prepared))}

    for features in "bow", "hashed", "phrases", "ngrams":
        model = TextClassifier(features).fit(*training).model_
        spent = seconds(partial(model.predict, texts))
        yield row(
            f"predict, `{features}`", "Python", given, spent, theirs, f"{len(texts) / spent:,.0f} a second"
        )
    with patch.dict(os.environ, {THREADS_VARIABLE: "1"}):
        yield row(
            "predict, `ngrams`, one thread", "Python", given, seconds(partial(model.predict, texts)), theirs
        )
    one = seconds(lambda: [model.predict([text]) for text in texts[:1000]]) / 1000
    theirs = {"fastText": seconds(lambda: [peer.predict([text]) for text in prepared[:1000]]) / 1000}
    yield row("predict", "Python", f"one {unit}", one, theirs)
    yield row(
        "explain", "Python", f"one {unit}", seconds(lambda: list(map(model.explain, texts[:100]))) / 100
    )

    model.save(FOLDER / "model.npz")
    pd.DataFrame({"text": texts, "label": labels}).to_csv(FOLDER / "texts.csv", index=False)
    fasttext_file(FOLDER / "texts.txt", texts, labels)
    for own, lines, their_lines in (
        (given, texts, prepared),
        (f"one {unit}: start-up", texts[:1], prepared[:1]),
    ):
        ours = seconds(partial(command, "textsweep", "predict", "model.npz", stdin="\n".join(lines)))
        theirs = {
            "fastText": seconds(partial(command, "python", "-c", LABEL_LINES, stdin="\n".join(their_lines)))
        }
        yield row("predict, from a pipe", "command", own, ours, theirs)
    yield row(
        "predict, from CSV",
        "command",
        given,
        seconds(partial(command, "textsweep", "predict", "model.npz", "texts.csv")),
    )
    theirs = {"fastText": seconds(partial(command, "python", "-c", LOAD + "print(model.test('texts.txt'))"))}
    yield row(
        "evaluate",
        "command",
        given,
        seconds(partial(command, "textsweep", "evaluate", "model.npz", "texts.csv")),
        theirs,
    )
    yield row(
        "explain",
        "command",
        f"one {unit}",
        seconds(partial(command, "textsweep", "explain", "model.npz", "--text", texts[0])),
    )


def rows():
    yield from against_fasttext(labelled("news-by-id"), *labelled("all-news"), "headline")
    yield from against_fasttext(labelled("imdb"), *labelled("imdb", "test"), "review")
    texts, labels = (values[:1000] for values in labelled("news-by-id"))
    TextClassifier("bow").fit(texts, labels).model_.save(FOLDER / "model.npz")
    ours = seconds(partial(command, "textsweep", "predict", "model.npz", "--text", texts[0]))
    yield row("predict, `bow`", "command", "one headline: start-up", ours)
