"""All kept rows of a data set: texts on disk, and a few numbers per row in memory."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from textsweep import limits
from textsweep.corpus.rows import Accounting, labelled_rows
from textsweep.errors import InputError, listing
from textsweep.parallel import batched, progress
from textsweep.reading.classes import label_key
from textsweep.reading.identity import Identities, hashes
from textsweep.settings.data import PARTS, Columns, Source
from textsweep.sparse import Array
from textsweep.storage import read_json, write_arrays, write_json, writing


@dataclass(frozen=True)
class Pool:
    spellings: list[str]  # labels as typed
    id_column: str | None  # where the source has one, ids.txt holds a line per row
    identities: Identities
    spelling: Array
    source_row: Array
    part: Array  # as the user's files assign it; train where they do not
    size: Array  # bytes of its line in texts.txt
    order: Array
    group: Array | None = None  # identity; 0 where the row has none

    @classmethod
    def open(cls, folder: Path) -> Self:
        header = read_json(folder / "rows.json")
        with np.load(folder / "rows.npz") as file:
            arrays = dict(file)
        return cls(
            header["labels"],
            header["id_column"],
            Identities(arrays.pop("text"), arrays.pop("template")),
            **arrays,
        )


def gather(sources: dict[str, Source], columns: Columns, folder: Path) -> Accounting:
    accounting, spellings, has_ids = Accounting(), dict[str, int](), False
    fields, numbers = defaultdict[str, list[Array]](list), {name: number for number, name in enumerate(PARTS)}
    with writing(folder / "texts.txt", "wb") as file, writing(folder / "ids.txt") as ids:
        for name, source in sources.items():
            for rows in batched(
                progress(labelled_rows(source, columns, accounting), source.path, "rows"), 1000
            ):
                identities = Identities.of(row.text for row in rows)
                own: dict[str, Any] = {
                    "spelling": [spellings.setdefault(row.label, len(spellings)) for row in rows],
                    "text": identities.text,
                    "template": identities.template,
                    "source_row": [row.number for row in rows],
                    "order": [row.order for row in rows],
                    "part": [numbers.get(name, numbers.get(row.part, 0)) for row in rows],
                    "size": [file.write(f"{row.text}\n".encode()) for row in rows],
                }
                if columns.group:
                    own["group"] = hashes(f"\n{row.group}" for row in rows) * [
                        bool(row.group) for row in rows
                    ]
                for field, values in own.items():
                    fields[field].append(np.asarray(values))
                ids.writelines(f"{row.id}\n" for row in rows if columns.id)
                has_ids |= any(row.id for row in rows)
                if len(spellings) > limits.CLASSES:
                    check_classes(source.path, columns, list(spellings), accounting.kept)
        check_classes(
            ", ".join(source.path for source in sources.values()), columns, list(spellings), accounting.kept
        )
    write_arrays(folder / "rows.npz", {name: np.concatenate(field) for name, field in fields.items()})
    header = {
        "accounting": asdict(accounting),
        "labels": list(spellings),
        "id_column": columns.id if has_ids else None,
    }
    write_json(folder / "rows.json", header)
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
