"""Reads a data set's sources into its pool."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textsweep.compute.parallel import progress
from textsweep.compute.sparse import Array, offsets
from textsweep.files.atomic import write_arrays, write_json, writing
from textsweep.files.folder import Folder
from textsweep.reading.accounting import Accounting
from textsweep.reading.census import Census
from textsweep.reading.checksum import checksum
from textsweep.reading.classes import label_key
from textsweep.reading.dates import Moments
from textsweep.reading.identity import Identities, hashes
from textsweep.reading.new_rows import NewRows
from textsweep.reading.rows import Batch, clean_column, labelled_batches
from textsweep.settings.data import PARTS, Columns, Part, Source


class Gathering:
    """One pass over a data set's sources, with every check that needs all of its rows."""

    def __init__(self, sources: dict[str, Source], columns: Columns) -> None:
        self._sources, self._columns = sources, columns
        self.accounting = Accounting()
        self.census = Census(", ".join(source.name for source in sources.values()), columns)
        self.order: Array | None = None  # after the pass, each row's moment

    def batches(
        self, unlabelled: Callable[[NewRows], object] | None = None
    ) -> Iterator[tuple[Part, Batch, Array]]:
        """Each batch, with its part and the census's number for each row's label set."""
        columns = self._columns
        moments = Moments(columns.order or "", columns.date_format)
        for name, source in self._sources.items():
            own = replace(columns, weight=None) if name == "test" else columns  # only learning is weighted
            for batch in progress(
                labelled_batches(source, own, self.accounting, unlabelled), source.name, "chunks"
            ):
                if columns.order:
                    moments.add(batch.extras[columns.order], batch.place)
                part = Part(PARTS.index(name)) if name in PARTS else batch.part or Part.TRAIN
                yield part, batch, self.census.add(batch)
        self.census.check()
        self.order = moments.values() if columns.order else None
        if not self.census.has_several_labels:  # an empty list is then a row that nobody has labelled yet
            self.accounting.kept = self.census.spellings.total()
            self.accounting.without_label += self.census.rows - self.accounting.kept


def write_pool(sources: dict[str, Source], columns: Columns, folder: Folder) -> None:
    sources = {part: sources[part] for part in ("all", *PARTS) if part in sources}
    reader, chunks, has_ids = Gathering(sources, columns), defaultdict[str, list[Array]](list), False
    with (
        writing(folder / "texts.txt") as texts_file,
        writing(folder / "ids.txt") as ids_file,
        writing(folder / "without_label.jsonl") as new_file,
    ):
        for part, batch, label_set in reader.batches(lambda rows: new_file.write(rows.line())):
            texts = batch.texts.to_pylist()
            texts_file.write("\n".join(texts) + "\n")
            identities = Identities.of(texts)
            chunks["label_set"].append(label_set)
            chunks["text"].append(identities.text)
            chunks["template"].append(identities.template)
            chunks["source_row"].append(batch.numbers)
            chunks["part"].append(np.full(len(texts), part, np.int8))
            chunks["size"].append(pc.binary_length(batch.texts).to_numpy() + 1)
            if columns.group:
                chunks["group"].append(_group_identities(batch.extras[columns.group]))
            if columns.weight:
                chunks["weight"].append(np.ones(len(texts)) if batch.weights is None else batch.weights)
            if columns.id:
                ids = clean_column(batch.extras[columns.id]).to_pylist()
                ids_file.write("\n".join(ids) + "\n")
                has_ids |= any(ids)

    census, line_starts = reader.census, offsets(np.concatenate(chunks.pop("size")))
    several = census.has_several_labels
    per_row = {name: np.concatenate(own) for name, own in chunks.items()} | {"line": np.arange(census.rows)}
    per_row |= {} if reader.order is None else {"order": reader.order}
    is_kept = np.array([several or bool(own.labels) for own in census.label_sets])[per_row["label_set"]]
    write_arrays(
        folder / "rows.npz",
        {name: own[is_kept] for name, own in per_row.items()} | {"line_starts": line_starts},
    )
    header = {
        "accounting": asdict(reader.accounting),
        "label_sets": [own.labels for own in census.label_sets],
        "task": "multi_label" if several else "single_label",
        "id_column": columns.id if has_ids else None,
    }
    write_json(folder / "rows.json", header)
    files = {source.name: source.locations() for source in sources.values()}
    write_json(folder / "checksums.json", {name: checksum(paths) for name, paths in files.items()})


def _group_identities(cells: pa.StringArray) -> Array:
    encoded = cells.dictionary_encode()
    keys = list(map(label_key, encoded.dictionary.to_pylist()))
    return (hashes(f"\n{key}" for key in keys) * np.array(list(map(bool, keys))))[encoded.indices.to_numpy()]
