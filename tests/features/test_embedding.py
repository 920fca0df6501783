"""The real model, from Hugging Face."""

import json
import pickle
import shutil

import numpy as np
import pytest
from support import ROOT, needs_encoders, tickets

import textsweep
from textsweep.settings.features import ENGLISH_ENCODER, ORIGINALS, Embedding

pytestmark = needs_encoders

TEXTS = [text for text, _ in tickets(40)] + ["", "Ünïcode, 日本語 and CAPITALS", "long " * 5000]


def encoder(**settings):
    from textsweep.features.embedding import Encoder

    return Encoder.fit(Embedding(**settings), [np.array(TEXTS, object)])


def vectors(texts, **settings):
    return encoder(quantize=False, **settings).transformer.embed(texts)


def copy_of(model, folder, *patterns):
    from huggingface_hub import snapshot_download

    source = snapshot_download(model, allow_patterns=["*.json", *patterns])
    return shutil.copytree(source, folder / "encoder", ignore=shutil.ignore_patterns("*quantized*"))


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_similarities_are_the_published_ones():
    """Sentence Transformers' quickstart gives these for all-MiniLM-L6-v2."""
    found = vectors(["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."])
    np.testing.assert_allclose((found @ found.T)[np.triu_indices(3, 1)], [0.6660, 0.1046, 0.1411], atol=1e-3)


@pytest.mark.parametrize("pooling", ["mean_tokens", "cls_token", "max_tokens"])
def test_a_model_without_onnx_is_converted_and_gives_the_vectors_of_sentence_transformers(tmp_path, pooling):
    from sentence_transformers import SentenceTransformer

    folder = copy_of(ORIGINALS[ENGLISH_ENCODER], tmp_path, "model.safetensors")
    edit_json(
        folder / "1_Pooling/config.json",
        **{"pooling_mode_mean_tokens": False} | {f"pooling_mode_{pooling}": True},
    )
    edit_json(folder / "config_sentence_transformers.json", prompts={"q": "query: "}, default_prompt_name="q")
    edit_json(folder / "sentence_bert_config.json", max_seq_length=100)
    expected = SentenceTransformer(str(folder), device="cpu").encode(TEXTS, normalize_embeddings=True)
    np.testing.assert_allclose(vectors(TEXTS, model=str(folder)), expected, atol=1e-5)


def test_e5_gets_its_prompt_unless_another_is_set(tmp_path):
    folder = str(copy_of(ENGLISH_ENCODER, tmp_path, "onnx/model.onnx").rename(tmp_path / "e5-small-v2"))
    assert np.array_equal(vectors(["my card"], model=folder), vectors(["query: my card"]))
    assert np.array_equal(vectors(["my card"], model=folder, prompt=""), vectors(["my card"]))


def test_a_text_is_cut_to_the_longest_input_of_the_model():
    assert np.array_equal(vectors(["long " * 5000], max_tokens=600), vectors(["long " * 510], max_tokens=512))


def test_weights_in_a_file_beside_the_graph_are_read_and_pinned_but_never_on_a_model_file_s_word(
    tmp_path, monkeypatch
):
    import onnx

    folder = copy_of(ENGLISH_ENCODER, tmp_path, "onnx/model.onnx")
    graph = folder / "onnx/model.onnx"
    onnx.save(onnx.load(graph), graph, save_as_external_data=True, location="model.onnx_data")
    own = encoder(model=str(folder), quantize=False).transformer
    assert np.array_equal(own.embed(TEXTS), vectors(TEXTS))
    assert {
        "onnx/model.onnx",
        "onnx/model.onnx_data",
        "tokenizer.json",
        "config.json",
    } <= own.origin.sha256.keys()

    monkeypatch.chdir(graph.parent)
    with pytest.raises(Exception, match="onnx_data"):
        type(own)(graph.read_bytes(), own.tokenizer_json, own.conventions, own.origin).embed(["a"])


def test_quantized_vectors_are_close_and_do_not_depend_on_their_neighbours():
    own = encoder().transformer
    together = own.embed(TEXTS)
    assert len(own.graph) < 25e6
    assert len(own.origin.revision) == 40
    assert (together * vectors(TEXTS)).sum(1).mean() > 0.99
    assert np.array_equal(together, np.concatenate([own.embed([text]) for text in TEXTS]))


def test_weights_stay_exact_where_quantizing_would_move_the_vectors(monkeypatch):
    monkeypatch.setattr("textsweep.features.quantization._WEIGHT_LEVELS", 2)
    assert np.array_equal(encoder().transformer.embed(TEXTS), vectors(TEXTS))


def test_a_model_holds_its_encoder_knows_words_that_training_lacked_and_explains_by_words(tmp_path):
    folder = copy_of(ENGLISH_ENCODER, tmp_path, "onnx/model.onnx")
    classifier = textsweep.TextClassifier(["ngrams", {"kind": "embedding", "model": str(folder)}])
    classifier.fit(*zip(*tickets(200), strict=True)).model_.save(tmp_path / "model.npz")
    shutil.rmtree(folder)
    model, texts = (
        textsweep.load(tmp_path / "model.npz"),
        ["money, fees, dollars", "FedEx package", "username sign-in"],
    )
    assert model.predict(texts).tolist() == ["billing", "shipping", "account"]
    assert np.array_equal(
        pickle.loads(pickle.dumps(classifier)).predict_proba(texts), model.predict_proba(texts)
    )

    explanation = model.explain("so where is FedEx now")
    assert sum(part.share for part in explanation.parts) == pytest.approx(explanation.score, abs=1e-4)
    strongest = max((part for part in explanation.parts if part.spans), key=lambda part: part.share)
    assert (strongest.feature, strongest.spans) == ("fedex", [(12, 17)])


def test_a_broken_encoder_is_named(tmp_path):
    (tmp_path / "model.onnx").write_text("no graph")
    with pytest.raises(textsweep.InputError, match="cannot be loaded"):
        encoder(model=str(tmp_path))


STORED = ROOT / "tests/model/stored/encoder/format-1"


def test_a_model_of_format_1_gives_its_probabilities():
    expected = json.loads(STORED.with_suffix(".json").read_text())
    found = textsweep.load(STORED.with_suffix(".npz")).predict_proba(expected["texts"])
    np.testing.assert_allclose(found, expected["probabilities"], atol=1e-4)


def test_a_model_of_format_1_fetches_no_other_repository(tmp_path):
    arrays = dict(np.load(STORED.with_suffix(".npz")))
    renamed = arrays["features.0.settings"].tobytes().replace(ENGLISH_ENCODER.encode(), b"stranger/encoder")
    np.savez(tmp_path / "model.npz", **arrays | {"features.0.settings": np.frombuffer(renamed, np.uint8)})
    with pytest.raises(textsweep.InputError, match="If you trust it, run: hf download stranger/encoder"):
        textsweep.load(tmp_path / "model.npz")
