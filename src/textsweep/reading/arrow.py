"""Parquet and Arrow files, with the names of Hugging Face's `ClassLabel`."""

import json
from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from textsweep.reading.cells import cells
from textsweep.reading.columns import Table, Wanted, pick, require_columns
from textsweep.reading.streams import BLOCK_BYTES, Stream
from textsweep.settings.data import Form


def read_arrow(stream: Stream, form: Form, wanted: Wanted) -> Iterator[Table]:
    with stream.seekable() as file:
        source = _Parquet(file) if stream.suffix in (".parquet", ".pq") else _Ipc(file)
        paths = _paths(source.schema)
        places = require_columns(stream.name, list(paths), wanted)
        names = [list(paths)[at] for own in places for at in own]
        numbers = iter(range(len(names)))
        places, start = [[next(numbers) for _ in own] for own in places], 1
        class_names = _class_names(source.schema)
        for batch in source.batches(list(dict.fromkeys(paths[name][0] for name in names))):
            columns = []
            for at, name in enumerate(names):
                top, *inner = paths[name]
                values = pc.struct_field(batch[top], inner) if inner else batch[top]
                values = _named(values, class_names[name]) if name in class_names else values
                columns.append(cells(values, at < len(wanted.texts), name, stream.name))
            yield pick(Table(columns, lambda row, start=start: f"{stream.name}, row {start + row}"), places)  # type: ignore[misc]
            start += len(batch)


class _Parquet:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = pyarrow.parquet.ParquetFile(file, buffer_size=BLOCK_BYTES, pre_buffer=False)
        self.schema = self._file.schema_arrow

    def batches(self, columns: list[str]) -> Iterator[pa.RecordBatch]:
        about = self._file.metadata
        size = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        return self._file.iter_batches(
            min(1 + 2 * BLOCK_BYTES * about.num_rows // (size + 1), 32768), columns=columns
        )


class _Ipc:
    """Arrow's own form: a stream, as `save_to_disk` writes it, or a Feather file."""

    def __init__(self, file: IO[bytes]) -> None:
        is_file = file.read(6) == b"ARROW1"
        file.seek(0)
        reader = pa.ipc.open_file(file) if is_file else pa.ipc.open_stream(file)
        self._batches = map(reader.get_batch, range(reader.num_record_batches)) if is_file else reader
        self.schema = reader.schema

    def batches(self, columns: list[str]) -> Iterator[pa.RecordBatch]:
        return iter(self._batches)


def _paths(fields: Any) -> dict[str, list[str]]:
    """Each column, and each field inside one, by its dotted name."""
    paths: dict[str, list[str]] = {}
    for own in fields:
        inner = _paths(own.type) if pa.types.is_struct(own.type) else {}
        paths |= {own.name: [own.name]} | {
            f"{own.name}.{name}": [own.name, *path] for name, path in inner.items()
        }
    return paths


def _class_names(schema: pa.Schema) -> dict[str, list[str]]:
    """For each column that is a `ClassLabel`, or a list of them."""
    features = (
        json.loads((schema.metadata or {}).get(b"huggingface", "{}")).get("info", {}).get("features", {})
    )
    items = {
        name: own[0] if isinstance(own, list) else own.get("feature", own) for name, own in features.items()
    }
    return {
        name: own["names"]
        for name, own in items.items()
        if "names" in own and own.get("_type") == "ClassLabel"
    }


def _named(numbers: pa.Array, names: list[str]) -> pa.Array:
    """A number that has no name, such as the -1 of a hidden test label, is no label."""
    if pa.types.is_nested(numbers.type):
        known = dict(enumerate(names))
        return pa.array(
            [row and list(map(known.get, row)) for row in numbers.to_pylist()], pa.list_(pa.string())
        )
    return pa.array(names).take(pc.index_in(numbers, pa.array(range(len(names)), numbers.type)))
