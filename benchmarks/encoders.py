"""Fine-tuning and prediction with MiniLM, against Hugging Face's Trainer and Sentence Transformers."""

import sys
from contextlib import redirect_stdout
from functools import partial

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from benchmarks import encoder_peers
from benchmarks.data import labelled
from benchmarks.library import FEATURES, fit_once
from benchmarks.timing import race
from textsweep import TextClassifier
from textsweep.learners.finetune import has_bfloat16


def fitting(name):
    """From raw texts to a model in memory. Ours also embeds the texts and quantizes."""
    (texts, labels), (new, truth) = labelled(name), labelled(name, "test")

    def note(scorer, predict):
        accuracy = np.mean(scorer.classes.array[scorer.score_texts(new)[0].argmax(1)] == truth)
        return f"accuracy {accuracy:.3f} against {np.mean(predict(new) == truth):.3f}"

    ours = partial(fit_once, texts, labels, FEATURES["minilm"], "finetune")
    with redirect_stdout(sys.stderr):
        theirs = {"Trainer": partial(encoder_peers.trainer, texts, labels)}
        return race("one fit of `finetune`", "Python", f"{len(texts):,} of {name}", ours, theirs, note)


def predicting():
    model = TextClassifier("minilm").fit(*(values[:1000] for values in labelled("news-by-id"))).model_
    plain = SentenceTransformer(encoder_peers.ENCODER)
    halved = {"dtype": torch.bfloat16, "attn_implementation": "eager"}
    peers = {"Sentence Transformers": plain}
    if has_bfloat16():
        peers["Sentence Transformers, bfloat16"] = SentenceTransformer(
            encoder_peers.ENCODER, model_kwargs=halved
        )
    for given, texts in {
        "one headline": labelled("news-by-id", "test")[0][:1],
        "2,000 SMS": labelled("sms")[0][:2000],
        "300 reviews": labelled("imdb")[0][:300],
    }.items():
        theirs = {name: partial(peer.encode, texts, show_progress_bar=False) for name, peer in peers.items()}
        yield race("predict, `minilm`", "Python", given, partial(model.predict, texts), theirs)


def rows():
    yield from predicting()
    fit_once(
        *(values[:64] for values in labelled("trec")), FEATURES["minilm"], "finetune"
    )  # downloads and converts
    yield fitting("trec")
