"""model.npz: plain arrays and JSON, never a pickle. docs/model-format.md describes it."""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from textsweep import limits
from textsweep.compute.sparse import Array
from textsweep.errors import InputError
from textsweep.features.encoder import pack_text, unpack_text
from textsweep.features.vocabulary import Vocabulary
from textsweep.files.archive import write_archive
from textsweep.files.atomic import writing
from textsweep.model.head import Head, Threshold
from textsweep.model.linear import LinearScorer
from textsweep.model.profile import Profile
from textsweep.model.provenance import Provenance
from textsweep.model.rejection import Rejection
from textsweep.model.seen_file import read_seen, seen_digest, write_seen
from textsweep.model.sigmoid_head import FIELDS, SigmoidHead
from textsweep.model.softmax_head import SoftmaxHead
from textsweep.reading.classes import Classes
from textsweep.reading.identity import Seen

FORMAT_VERSION = 3


@dataclass(repr=False, eq=False)
class Contents:
    """What a model is made of."""

    scorer: LinearScorer
    head: Head
    provenance: Provenance
    seen: Seen | None  # None where its file was not beside the model
    shortlist: int | None = None  # how many classes a text's probabilities tell apart, if not all
    rejection: Rejection | None = None  # its label is the head's last class, unless it was learned
    profile: Profile | None = None  # of the held-out rows
    vocabulary: Vocabulary | None = None  # of the training rows


def head_fields(head: Head) -> dict[str, object]:
    return {
        "task": head.task,
        "classes": head.classes,
        "threshold": head.threshold and asdict(head.threshold),
        **head.fields(),
    }


def restore_head(fields: Any) -> Head:
    classes = Classes(map(str, fields["classes"]))
    threshold = fields["threshold"] and Threshold(**fields["threshold"])
    if len(classes) < 2 or (threshold and threshold.label not in [None, *classes]):
        raise ValueError("header")
    if fields.get("task") == SigmoidHead.task:
        numbers = {name: fields[name] for name in FIELDS}
        return SigmoidHead(classes, **numbers, threshold=threshold)
    return SoftmaxHead(classes, float(fields["temperature"]), threshold)


def write_model(model: Contents, path: Path) -> None:
    if model.seen:
        write_seen(model.seen, path)
    with writing(path, "wb") as file:
        write_archive(file, model_arrays(model))


def model_arrays(model: Contents) -> dict[str, Array]:
    header = head_fields(model.head) | {
        "features": list(model.scorer.encoders),
        "shortlist": model.shortlist,
        "learned_classes": len(model.scorer.classes),
        "rejection": model.rejection and {"label": model.rejection.label, "scales": model.rejection.scales},
        "profile": model.profile and asdict(model.profile),
        "seen": model.seen and seen_digest(model.seen),
        "about": asdict(model.provenance),
    }
    arrays = {
        "format_version": np.array(FORMAT_VERSION),
        "textsweep": pack_text(json.dumps(header, sort_keys=True)),
    }
    vocabularies = {"words": model.vocabulary, "class_words": model.rejection and model.rejection.vocabulary}
    arrays |= {name: own.pack() for name, own in vocabularies.items() if own}
    return arrays | model.scorer.arrays()


def read_model(path: str | Path) -> Contents:
    try:
        file = Path(path).expanduser().open("rb")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Name a model.npz from results/.") from None
    with file:
        if file.read(2) != b"PK":
            raise _foreign(path)
        try:
            limits.check_zip(str(path), zipfile.ZipFile(file))
            file.seek(0)
            with np.load(file, allow_pickle=False) as arrays:
                return _restore(path, arrays)
        except InputError, ImportError, MemoryError:
            raise
        except Exception as error:  # zip, numpy and JSON each have errors of their own
            raise InputError(f"{path}: the model is cut short or damaged ({error}). Copy it again.") from None


def _foreign(path: str | Path) -> InputError:
    return InputError(f"{path}: this is no textsweep model. Name a model.npz from results/.")


def _restore(path: str | Path, arrays: Mapping[str, Array]) -> Contents:
    if "textsweep" not in arrays:
        raise _foreign(path)
    if (version := int(arrays["format_version"])) > FORMAT_VERSION:
        raise InputError(
            f"{path}: the model has format {version}, and this textsweep reads up to {FORMAT_VERSION}. "
            "Upgrade textsweep."
        )
    header = json.loads(unpack_text(arrays["textsweep"]))
    head = restore_head(header)
    learned = Classes(head.classes[: header.get("learned_classes")])
    scorer = LinearScorer.restore(arrays, header["features"], learned, head.for_classes(learned).columns)
    if "seen" in header:
        seen = read_seen(path, header["seen"])
    else:
        seen = Seen(
            *(np.ravel(arrays.get(name, [])).astype(np.uint64) for name in ("seen", "seen_templates"))
        )
    if (shortlist := header.get("shortlist")) is not None and shortlist not in range(2, len(head.classes)):
        raise ValueError("shortlist")
    rejection = header.get("rejection") and Rejection(
        **header["rejection"], vocabulary=Vocabulary.unpack(arrays["class_words"])
    )
    if head.classes != learned.extended([rejection.label] if rejection else []):
        raise ValueError("classes")
    profile = header.get("profile") and Profile.from_json(header["profile"])
    vocabulary = Vocabulary.unpack(arrays["words"]) if "words" in arrays else None
    provenance = Provenance.from_json(header["about"])
    return Contents(scorer, head, provenance, seen, shortlist, rejection, profile, vocabulary)
