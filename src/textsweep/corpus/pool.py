"""All kept rows of a data set: texts on disk, and a few numbers per row in memory."""

from array import array
from dataclasses import asdict, dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any, Self

import numpy as np

from textsweep import limits
from textsweep.corpus.rows import Accounting, label_key, labelled_rows
from textsweep.errors import InputError, listing
from textsweep.parallel import progress
from textsweep.settings.data import PARTS, Columns, Source
from textsweep.sparse import Array
from textsweep.storage import read_json, write_json, writing

UNASSIGNED = len(PARTS)
_FIELDS = {"spelling": "i", "text": "Q", "group": "Q", "order": "d", "part": "b", "size": "i"}


def _digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())


def text_identity(text: str) -> int:
    """Equal for texts that differ only in letter case and spacing, which features do not tell apart."""
    return _digest(" ".join(text.casefold().split()))


def distinct(*identities: Array) -> Array:
    """Their union, in order. NumPy's own goes through a hash table, which is slower and larger."""
    ordered = np.sort(np.concatenate([np.empty(0, np.uint64), *identities]))
    return ordered[np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]]


def is_among(identities: Array, known: Array) -> Array:
    """`known` is in order."""
    return np.searchsorted(known, identities, "right") > np.searchsorted(known, identities)


@dataclass(frozen=True)
class Pool:
    spellings: list[str]  # labels as typed
    spelling: Array
    text: Array  # identity
    group: Array  # identity; the text's own where the row has no group
    order: Array
    part: Array  # as the user's files assign it
    size: Array  # bytes of its line in texts.txt

    @classmethod
    def open(cls, folder: Path) -> Self:
        with np.load(folder / "rows.npz") as arrays:
            return cls(read_json(folder / "rows.json")["labels"], **arrays)


def gather(sources: dict[str, Source], columns: Columns, folder: Path) -> Accounting:
    accounting, spellings, classes = Accounting(), dict[str, int](), set[str]()
    fields: dict[str, Any] = {name: array(code) for name, code in _FIELDS.items()}
    spelling, text, group, order, part, size = (field.append for field in fields.values())
    numbers = {name: number for number, name in enumerate(PARTS)}
    with writing(folder / "texts.txt", "wb") as file:
        for name, source in sources.items():
            for row in progress(labelled_rows(source, columns, accounting), source.path, "rows"):
                if row.label not in spellings:
                    spellings[row.label] = len(spellings)
                    classes.add(label_key(row.label))
                    if len(classes) > limits.CLASSES:
                        check_classes(source.path, columns, list(spellings), accounting.kept)
                spelling(spellings[row.label])
                text(identity := text_identity(row.text))
                group(_digest(f"\n{row.group}") if row.group else identity)
                order(row.order)
                part(numbers.get(name, numbers.get(row.part, UNASSIGNED)))
                size(file.write(f"{row.text}\n".encode()))
        check_classes(
            ", ".join(source.path for source in sources.values()), columns, list(spellings), accounting.kept
        )
    with writing(folder / "rows.npz", "wb") as file:
        np.savez(file, allow_pickle=False, **{name: np.asarray(field) for name, field in fields.items()})
    write_json(folder / "rows.json", {"accounting": asdict(accounting), "labels": list(spellings)})
    return accounting


def check_classes(files: str, columns: Columns, labels: list[str], rows: int) -> None:
    classes = len(set(map(label_key, labels)))
    if classes == 1:
        raise InputError(
            f"{files}: every row has the label {labels[0]!r}, and one class leaves nothing to learn. "
            "Add rows of another class, or check `label` and `keep`."
        )
    if classes > limits.CLASSES:
        raise InputError(
            f"{files}: {columns.label!r} has more than the limit of {limits.CLASSES:,} distinct values in {rows:,} "
            "rows. Set `label` to a column whose values repeat, or merge rare classes."
        )
    if rows >= 10 and classes > 0.8 * rows:
        raise InputError(
            f"{files}: {columns.label!r} has {classes:,} distinct values in {rows:,} rows, such as "
            f"{listing(labels, 3)}. Set `label` to a column whose values repeat."
        )
