"""What every format is asked for and gives back: wanted columns of strings, a chunk of rows at a time."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from textsweep.compute.sparse import Array
from textsweep.errors import InputError, listing
from textsweep.reading.cleaning import column_key
from textsweep.settings.data import Part

_CHUNK_CHARS = 1 << 20


@dataclass(frozen=True)
class Wanted:
    """The names of the columns to read."""

    texts: Sequence[str]
    labels: Sequence[str] = ()  # a cell with several holds them as a JSON list
    others: Sequence[str] = ()
    optional: Sequence[str] = ()  # read as empty where a file lacks them
    skipped: Counter[str] = field(default_factory=Counter)  # formats count here what they pass over

    @property
    def names(self) -> list[str]:
        return [*self.texts, *self.labels, *self.others, *self.optional]


@dataclass(frozen=True)
class Table:
    columns: list[pa.StringArray]  # without nulls
    place: Callable[[int], str]  # the file and line of a row, for messages
    part: Part | None = None  # where the name of a file or folder gives one

    def __len__(self) -> int:
        return len(self.columns[0])

    def filter(self, mask: Array) -> Table:
        if mask.all():
            return self
        columns = [column.filter(mask) for column in self.columns]
        return Table(columns, lambda row: self.place(int(np.flatnonzero(mask)[row])), self.part)


def tables_of(rows: Iterable[tuple[str, Sequence[str]]], part: Part | None = None) -> Iterator[Table]:
    """Gathers rows, each a place and its cells, into tables."""
    rows = iter(rows)
    while True:
        places, cells, chars = [], [], 0
        for place, row in rows:
            places.append(place)
            cells.append(row)
            if (chars := chars + 20 + sum(map(len, row))) > _CHUNK_CHARS:
                break
        if not cells:
            return
        yield Table(
            [pa.array(column, pa.string()) for column in zip(*cells, strict=True)], places.__getitem__, part
        )


class MissingColumnError(InputError):
    """The file can be read, but not as a table of the wanted columns."""

    def __init__(self, message: str, found: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.found = [name for name in found if name.strip()]


def missing_column(
    file: str, wanted: Wanted, found: Sequence[str], headed: bool = False
) -> MissingColumnError:
    if not any(found):
        return MissingColumnError(f"{file}: the file is empty. Name one that has rows.")
    keys = set(map(column_key, found))
    missing = [name for name in wanted.names if column_key(name) not in keys and name not in wanted.optional]
    return MissingColumnError(
        f"{file}: there is no column {listing(missing or wanted.names)}. Found: {listing(filter(None, found))}. "
        "Name one of these, in config.yaml or with --text and the like."
        + headed
        * " If the file has no header, list its columns in `columns` (--columns).",
        found,
    )


def find_columns(file: str, header: Sequence[str], wanted: Wanted) -> list[list[int]] | None:
    """For each wanted name, its places in the header: one, unless it is optional or a label that repeats."""
    keys, places = list(map(column_key, header)), {}
    for name in wanted.names:
        alike = [at for at, key in enumerate(keys) if key == column_key(name)]
        places[name] = [at for at in alike if header[at].strip() == name] or alike
    if not all(places[name] for name in [*wanted.texts, *wanted.labels, *wanted.others]):
        return None
    for name, found in places.items():
        if len(found) > 1 and [name] != list(wanted.labels):
            raise InputError(f"{file}: {len(found)} columns are called {name!r}. Rename all but one.")
        if name in wanted.labels and any(set(found) & set(places[text]) for text in wanted.texts):
            raise InputError(
                f"{file}: {name!r} is both text and label, which gives the answer away. Remove one."
            )
    return [places[name] for name in wanted.names]


def require_columns(file: str, header: Sequence[str], wanted: Wanted) -> list[list[int]]:
    if (places := find_columns(file, header, wanted)) is None:
        raise missing_column(file, wanted, header)
    return places


def pick(table: Table, places: list[list[int]]) -> Table:
    """The wanted columns of a table. A column that repeats, as in Jira's export, becomes one of lists."""

    def column(own: list[int]) -> pa.StringArray:
        if len(own) <= 1:
            return table.columns[own[0]] if own else pa.repeat("", len(table))
        rows = zip(*(table.columns[at].to_pylist() for at in own), strict=True)
        return pa.array([json.dumps(row) if "".join(row).strip() else "" for row in rows], pa.string())

    return Table(list(map(column, places)), table.place, table.part)
