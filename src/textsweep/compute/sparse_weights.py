"""Weights of which few are kept, as sparse rows [features, columns]: to prune them, and to multiply by them."""

from collections.abc import Sequence

import numpy as np

from textsweep.compute.compiler import kernel
from textsweep.compute.sparse import Array, SparseRows, offsets


@kernel
def add_sparse_product(rows: tuple, weights: tuple, out: Array) -> None:
    """`out += rows @ weights`. It checks no bounds."""
    indptr, indices, data = rows
    starts, columns, values = weights
    for i in range(len(out)):
        scores = out[i]
        for at in range(indptr[i], indptr[i + 1]):
            feature, x = indices[at], data[at]
            for entry in range(np.uint64(starts[feature]), np.uint64(starts[feature + 1])):
                scores[np.uint32(columns[entry])] += x * values[entry]


def sparse_product(rows: SparseRows, weights: SparseRows) -> Array:
    """`rows @ weights`, dense."""
    assert rows.width == len(weights)  # the kernel checks no bounds
    out = np.zeros((len(rows), weights.width), np.float32)
    add_sparse_product(rows.arrays, weights.arrays, out)
    return out


@kernel
def _transpose(rows: tuple, filled: Array, indices: Array, data: Array) -> None:
    """A counting sort. `filled` starts at the head of each new row."""
    indptr, columns, values = rows
    for row in range(len(indptr) - 1):
        for at in range(indptr[row], indptr[row + 1]):
            to = filled[columns[at]]
            indices[to], data[to] = row, values[at]
            filled[columns[at]] += 1


def transposed(rows: SparseRows) -> SparseRows:
    indptr = offsets(np.bincount(rows.indices, minlength=rows.width))
    result = SparseRows(indptr, np.empty_like(rows.indices), np.empty_like(rows.data), len(rows))
    _transpose(rows.arrays, indptr[:-1].copy(), result.indices, result.data)
    return result


def from_columns(columns: Sequence[tuple[Array, Array]], features: int) -> SparseRows:
    """From each column's features and their weights."""
    indices, data = (np.concatenate(own) for own in zip(*columns, strict=True))
    lengths = np.array([len(own) for own, _ in columns])
    return transposed(
        SparseRows(offsets(lengths), indices.astype(np.int32), data.astype(np.float32), features)
    )


@kernel
def strongest(strengths: Array, most: int, least_share: float) -> Array:
    """The places of at most so many of the highest strengths, and none below that share of the highest."""
    if len(strengths) == 0:
        return np.empty(0, np.int64)
    places = np.flatnonzero(strengths > least_share * strengths.max())
    if len(places) > most:
        kept = strengths[places]
        places = places[kept >= np.partition(kept, len(kept) - most)[len(kept) - most]][:most]
    return places
