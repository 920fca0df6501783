"""The real model, from Hugging Face."""

import os
import shutil

import numpy as np
import pytest
from support import tickets

import textsweep
from textsweep.settings.features import Embedding

pytestmark = pytest.mark.skipif(
    not os.environ.get("TEXTSWEEP_TEST_EMBEDDINGS"), reason="downloads 90 MB: set TEXTSWEEP_TEST_EMBEDDINGS=1"
)


def vectors(texts, **settings):
    from textsweep.features.embedding import Encoder

    return Encoder.tokenize(Embedding(**settings), texts).data.reshape(len(texts), -1)


def test_similarities_are_the_published_ones():
    """Sentence Transformers' quickstart gives these for all-MiniLM-L6-v2."""
    found = vectors(["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."])
    np.testing.assert_allclose((found @ found.T)[np.triu_indices(3, 1)], [0.6660, 0.1046, 0.1411], atol=1e-3)


def test_a_vector_does_not_depend_on_its_neighbours():
    texts = [text for text, _ in tickets(40)] + ["", "long " * 5000]
    assert np.array_equal(vectors(texts), np.concatenate([vectors([text]) for text in texts]))


def test_a_model_from_a_folder_joins_n_grams_and_knows_words_that_training_lacked(tmp_path):
    from huggingface_hub import hf_hub_download

    for name in "tokenizer.json", "onnx/model.onnx":
        shutil.copy(hf_hub_download(Embedding().model, name), tmp_path)
    features = ["ngrams", {"kind": "embedding", "model": str(tmp_path)}]
    textsweep.TextClassifier(features).fit(*zip(*tickets(200), strict=True)).model_.save(
        tmp_path / "model.npz"
    )
    model = textsweep.load(tmp_path / "model.npz")
    assert model.predict(["money, fees, dollars", "FedEx package", "username sign-in"]).tolist() == [
        "billing",
        "shipping",
        "account",
    ]
    explanation = model.explain("money")
    assert sum(part.share for part in explanation.parts) == pytest.approx(explanation.score, abs=1e-4)
