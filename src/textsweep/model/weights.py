"""A matrix of weights, dense or sparse, and its arrays in a model file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from textsweep import limits
from textsweep.compute.packing import (
    pack_repeating,
    pack_rising,
    pack_signed,
    unpack_repeating,
    unpack_rising,
    unpack_signed,
)
from textsweep.compute.sparse import Array, SparseRows, offsets

Weights = Array | SparseRows  # [features, columns] of float32; sparse where there are many classes


def as_dense(weights: Weights) -> Array:
    return weights.to_dense() if isinstance(weights, SparseRows) else weights


def scaled_sum(pieces: Sequence[tuple[float, int, Weights]], shape: tuple[int, int]) -> Weights:
    """Each piece is a scale, the first feature that it covers, and its weights."""
    sparse = [(scale, first, own) for scale, first, own in pieces if isinstance(own, SparseRows)]
    if not sparse:
        total = np.zeros(shape, np.float32)
        for scale, first, own in pieces:
            total[first : first + len(own)] += np.float32(scale) * as_dense(own)
        return total
    features = [first + own.row_of_entry for _, first, own in sparse]
    cells = np.concatenate(features) * shape[1] + np.concatenate([own.indices for _, _, own in sparse])
    cells, places = np.unique(cells, return_inverse=True)
    sums = np.bincount(places, np.concatenate([np.float32(scale) * own.data for scale, _, own in sparse]))
    indptr = offsets(np.bincount(cells // shape[1], minlength=shape[0]))
    return SparseRows(indptr, (cells % shape[1]).astype(np.int32), sums.astype(np.float32), shape[1])


def of_features(weights: Weights, span: slice) -> Weights:
    return weights.between(span.start, span.stop) if isinstance(weights, SparseRows) else weights[span]


def coarse(values: Weights) -> Weights:
    """With the first 4 of their 24 significant bits, so that they deflate well."""
    if isinstance(values, SparseRows):
        return replace(values, data=as_dense(coarse(values.data)))
    return (values.view(np.uint32) + 0x80000 & 0xFFF00000).view(np.float32)


def nonzero_entries(weights: Weights) -> tuple[Array, Array, Array]:
    """Each one's feature, column and value, in the order of their features and then of their columns."""
    if isinstance(weights, SparseRows):
        entries = weights.row_of_entry, weights.indices, weights.data
        features, columns, values = (own[weights.data != 0] for own in entries)
        return features, columns, values
    cells = np.flatnonzero(weights)
    return *np.divmod(cells, weights.shape[1]), weights.ravel()[cells]


def from_entries(features: Array, columns: Array, values: Array, shape: tuple[int, int]) -> Weights:
    indptr = offsets(np.bincount(features, minlength=shape[0]))
    weights = SparseRows(indptr, columns.astype(np.int32), values.astype(np.float32), shape[1])
    return weights if shape[1] > limits.FEW_CLASSES else weights.to_dense()


def pack_rounded(name: str, weights: Weights, steps: Array) -> dict[str, Array]:
    """For weights that are whole multiples of their feature's step."""
    features, columns, values = nonzero_entries(weights)
    width = weights.width if isinstance(weights, SparseRows) else weights.shape[1]
    return pack_repeating(f"{name}.steps", steps) | {
        f"{name}.cells": pack_rising(features * width + columns),
        f"{name}.multiples": pack_signed(np.rint(values / steps[features]).astype(np.int64)),
    }


def unpack_rounded(arrays: Mapping[str, Array], name: str, shape: tuple[int, int]) -> tuple[Weights, Array]:
    """The weights and their steps."""
    steps, multiples = unpack_repeating(arrays, f"{name}.steps"), unpack_signed(arrays[f"{name}.multiples"])
    features, columns = np.divmod(unpack_rising(arrays[f"{name}.cells"], shape[0] * shape[1]), shape[1])
    values = multiples.astype(np.float32) * steps[features]
    if steps.shape != shape[:1] or values.shape != features.shape or not np.isfinite(values).all():
        raise ValueError(name)
    return from_entries(features, columns, values, shape), steps


def pack_weights(name: str, weights: Weights) -> dict[str, Array]:
    if not isinstance(weights, SparseRows):
        return {name: weights}
    small = np.min_scalar_type(weights.width)
    counts, columns = np.diff(weights.indptr).astype(small), weights.indices.astype(small)
    return {name: weights.data, f"{name}.counts": counts, f"{name}.columns": columns}


def unpack_weights(arrays: Mapping[str, Array], name: str, shape: tuple[int, int]) -> Weights:
    if f"{name}.counts" not in arrays:
        return finite_floats(arrays, name, shape)
    counts, columns = arrays[f"{name}.counts"].astype(np.int64), arrays[f"{name}.columns"].astype(np.int32)
    is_sound = counts.shape == shape[:1] and columns.shape == (counts.sum(),)
    if not (
        is_sound
        and ((counts >= 0) & (counts <= shape[1])).all()
        and ((columns >= 0) & (columns < shape[1])).all()
    ):
        raise ValueError(name)
    return SparseRows(offsets(counts), columns, finite_floats(arrays, name, columns.shape), shape[1])


def finite_floats(arrays: Mapping[str, Array], name: str, shape: tuple[int, ...]) -> Array:
    array = np.ascontiguousarray(arrays[name], np.float32)
    if array.shape != shape or not np.isfinite(array).all():
        raise ValueError(name)
    return array
