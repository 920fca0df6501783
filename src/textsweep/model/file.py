"""model.npz: plain arrays and JSON, never a pickle. docs/model-format.md describes it."""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import numpy as np

from textsweep.errors import InputError
from textsweep.features.encoder import pack_encoder, pack_text, unpack_encoder, unpack_text
from textsweep.learners.problem import Linear, columns_for
from textsweep.limits import check_zip
from textsweep.model.decision import Threshold
from textsweep.model.model import Model
from textsweep.model.weights import Weights
from textsweep.reading.classes import Classes
from textsweep.reading.identity import Seen
from textsweep.sparse import Array
from textsweep.storage import write_arrays

FORMAT_VERSION = 1


def save(model: Model, path: Path) -> None:
    weights, linear = model.weights, model.weights.linear
    header = {
        "classes": weights.classes,
        "features": list(weights.encoders),
        "temperature": model.temperature,
        "threshold": model.threshold and asdict(model.threshold),
        "about": model.about,
    }
    arrays = {
        "format_version": np.array(FORMAT_VERSION),
        "textsweep": pack_text(json.dumps(header, sort_keys=True)),
        "weights": linear.weights,
        "bias": linear.bias,
        "seen": model.seen.texts,
        "seen_templates": model.seen.templates,
    } | ({} if linear.memory is None else {"memory": linear.memory})
    for number, encoder in enumerate(weights.encoders.values()):
        arrays |= pack_encoder(encoder, f"features.{number}.")
    write_arrays(path, arrays)


def load(path: str | Path) -> Model:
    """Opens a model.npz. Nothing in the file is ever run."""
    try:
        file = Path(path).expanduser().open("rb")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Name a model.npz from results/.") from None
    with file:
        if file.read(2) != b"PK":
            raise _foreign(path)
        try:
            check_zip(str(path), zipfile.ZipFile(file))
            file.seek(0)
            with np.load(file, allow_pickle=False) as arrays:
                return _restore(path, arrays)
        except InputError:
            raise
        except Exception as error:  # zip, numpy and JSON each have errors of their own
            raise InputError(f"{path}: the model is cut short or damaged ({error}). Copy it again.") from None


def _foreign(path: str | Path) -> InputError:
    return InputError(f"{path}: this is no textsweep model. Name a model.npz from results/.")


def _restore(path: str | Path, arrays: Mapping[str, Array]) -> Model:
    if "textsweep" not in arrays:
        raise _foreign(path)
    if (version := int(arrays["format_version"])) > FORMAT_VERSION:
        raise InputError(
            f"{path}: the model has format {version}, and this textsweep reads up to {FORMAT_VERSION}. "
            "Upgrade textsweep."
        )
    header = json.loads(unpack_text(arrays["textsweep"]))
    encoders = {
        name: unpack_encoder(arrays, f"features.{number}.") for number, name in enumerate(header["features"])
    }
    classes, temperature = Classes(map(str, header["classes"])), float(header["temperature"])
    shape = sum(encoder.width for encoder in encoders.values()), columns_for(len(classes))

    def numbers(name: str, shape: tuple[int, ...]) -> Array:
        array = np.ascontiguousarray(arrays[name], np.float32)
        if array.shape != shape or not np.isfinite(array).all():
            raise ValueError(name)
        return array

    memory = numbers("memory", shape) if "memory" in arrays else None
    linear = Linear(numbers("weights", shape), numbers("bias", shape[1:]), memory)
    threshold = header["threshold"] and Threshold(**header["threshold"])
    if not (encoders and len(classes) > 1 and temperature > 0) or (
        threshold and threshold.label not in [None, *classes]
    ):
        raise ValueError("header")
    return Model(
        Weights(encoders, classes, linear),
        temperature,
        header["about"],
        Seen(*(np.ravel(arrays.get(name, [])).astype(np.uint64) for name in ("seen", "seen_templates"))),
        threshold,
    )
