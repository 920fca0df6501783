"""Makes a `Transformer` of a pretrained model: reads or converts its ONNX graph, and quantizes it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from filelock import FileLock

from textsweep.errors import InputError
from textsweep.features.pretrained import Pretrained
from textsweep.features.transformer import Transformer
from textsweep.files.atomic import writing
from textsweep.settings.extras import require
from textsweep.settings.features import Embedding
from textsweep.version import versions

require("an encoder", "embeddings", "onnx")

import onnx  # noqa: E402
from onnx.external_data_helper import ExternalDataInfo, uses_external_data  # noqa: E402

from textsweep.features.quantization import quantized  # noqa: E402

_MOST_BYTES = 2 * 10**9  # of a graph with its weights, by ONNX's format
_TEXTS_COMPARED = 128
_MOST_ERROR = 0.03  # of the vectors' variance


def load_transformer(settings: Embedding) -> Transformer:
    files = Pretrained.open(settings.model, settings.revision)
    try:
        graph = _read_graph(files, name) if (name := files.fetch_graph()) else converted_graph(files)
        transformer = Transformer(graph, tokenizer_json(files), files.conventions(settings), files.origin)
        transformer.embed(["a"])
    except InputError, MemoryError:
        raise
    except Exception as error:  # these libraries raise plain exceptions
        raise InputError(
            f"{settings.model}: the model cannot be loaded ({str(error)[:300]}). "
            "Fetch it again, or name a BERT-like encoder."
        ) from error
    return transformer


def tokenizer_json(files: Pretrained) -> str:
    if path := files.file("tokenizer.json"):
        return path.read_text("utf-8")
    require(f"{files.model}, which has no tokenizer.json,", "finetune", "transformers")
    from textsweep.features.torch_model import convert_tokenizer

    return convert_tokenizer(files)


def quantized_if_faithful(transformer: Transformer, texts: Sequence[str]) -> Transformer:
    """With 8-bit weights, unless those would move these texts' vectors."""
    smaller, sample = replace(transformer, graph=quantized(transformer.graph)), texts[:_TEXTS_COMPARED]
    exact = transformer.embed(sample)
    error, variance = ((smaller.embed(sample) - exact) ** 2).sum(), ((exact - exact.mean(0)) ** 2).sum()
    return smaller if error <= _MOST_ERROR * variance else transformer


def _read_graph(files: Pretrained, name: str) -> bytes:
    """With the weights that it keeps in files beside it."""
    model, paths = onnx.load(str(files.file(name)), load_external_data=False), dict[str, Path | None]()
    for tensor in filter(uses_external_data, model.graph.initializer):
        place = ExternalDataInfo(tensor)
        if place.location not in paths:
            beside = str(PurePosixPath(name).with_name(PurePosixPath(place.location).name))
            files.fetch(beside)
            paths[place.location] = files.file(beside)
            _check_size(files, sum(path.stat().st_size for path in paths.values() if path))
        if not (path := paths[place.location]):
            raise InputError(
                f"{files.model}: {name} keeps its weights in {place.location}. Put that file beside it."
            )
        with path.open("rb") as file:
            file.seek(place.offset or 0)
            tensor.raw_data = file.read(place.length or -1)
        tensor.data_location = onnx.TensorProto.DEFAULT
        del tensor.external_data[:]
    return model.SerializeToString()


def _check_size(files: Pretrained, size: int) -> None:
    if size > _MOST_BYTES:
        raise InputError(f"{files.model} is above the limit of 2 GB of weights. Name a smaller encoder.")


def converted_graph(files: Pretrained) -> bytes:
    """Converted once, and then kept beside Hugging Face's cache."""
    from huggingface_hub import cached_assets_path

    files.fetch_weights()
    key = json.dumps(
        [files.origin.sha256, *(versions().get(name) for name in ("textsweep", "torch", "transformers"))],
        sort_keys=True,
    )
    path = cached_assets_path("textsweep", "onnx") / f"{hashlib.sha256(key.encode()).hexdigest()}.onnx"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            require(
                f"{files.model}, which has no ONNX file,", "finetune", "torch", "transformers", "onnxscript"
            )
            from textsweep.features.torch_model import export_graph, load_model

            model = load_model(files)
            _check_size(files, 4 * model.num_parameters())
            with writing(path, "wb") as file:
                file.write(export_graph(model))
    return path.read_bytes()
