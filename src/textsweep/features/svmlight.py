"""Counts as lines of svmlight."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textsweep.compute.sparse import SparseRows
from textsweep.reading.targets import Targets


def svmlight_lines(blocks: Iterable[SparseRows], targets: Targets, width: int) -> Iterator[str]:
    """Columns count from 1, and must rise within a row."""
    numbers = list(map(str, targets.indices.tolist()))
    labels = (",".join(numbers[start:end]) for start, end in pairwise(targets.indptr.tolist()))
    columns = pa.array([f" {column}:" for column in range(1, width + 1)], pa.string())
    for block in blocks:
        counts = pa.array(block.data.astype(np.int32)).dictionary_encode()
        pieces = pa.concat_arrays([columns, counts.dictionary.cast(pa.string())])
        in_turn = np.column_stack([block.indices, counts.indices.to_numpy() + width]).ravel()
        rows = pa.ListArray.from_arrays(2 * block.indptr, pieces.take(in_turn))
        yield from (next(labels) + cells for cells in pc.binary_join(rows, "").to_pylist())
