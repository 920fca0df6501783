"""Exact, short forms of arrays, which also compress well."""

from collections.abc import Mapping

import numpy as np

from textsweep.compute.sparse import Array


def pack_whole(values: Array) -> Array:
    """Numbers from 0 to 2**32, as uint8 [bytes, numbers]: a row for each byte that is needed, the lowest first."""
    needed = max(1, (int(values.max(initial=0)).bit_length() + 7) // 8)
    return np.ascontiguousarray(values.astype("<u4").view(np.uint8).reshape(-1, 4).T[:needed])


def unpack_whole(planes: Array) -> Array:
    if planes.dtype != np.uint8 or planes.ndim != 2 or not 1 <= len(planes) <= 4:
        raise ValueError("packed numbers")
    values = planes[0].astype(np.int64)
    for place, plane in enumerate(planes[1:], 1):
        values |= plane.astype(np.int64) << 8 * place
    return values


def pack_rising(values: Array) -> Array:
    """Distinct numbers in rising order, as the gaps between them."""
    return pack_whole(np.diff(values, prepend=-1) - 1)


def unpack_rising(planes: Array, end: int) -> Array:
    """Raises ValueError unless all are below `end`."""
    values = np.cumsum(unpack_whole(planes) + 1) - 1
    if len(values) and values[-1] >= end:
        raise ValueError("packed numbers")
    return values


def pack_signed(values: Array) -> Array:
    """0, -1, 1, -2 and so on become 0, 1, 2, 3."""
    return pack_whole(np.where(values < 0, -2 * values - 1, 2 * values))


def unpack_signed(planes: Array) -> Array:
    values = unpack_whole(planes)
    return values >> 1 ^ -(values & 1)


def pack_repeating(name: str, values: Array) -> dict[str, Array]:
    """Numbers of which few are distinct: those, the commonest first, and each number's place among them."""
    distinct, counts = np.unique(values, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    places = np.argsort(order)[np.searchsorted(distinct, values)]
    return {name: distinct[order], f"{name}.places": pack_whole(places)}


def unpack_repeating(arrays: Mapping[str, Array], name: str) -> Array:
    """Without places, the array holds the numbers themselves."""
    values = arrays[name].astype(np.float32)
    return values[unpack_whole(arrays[f"{name}.places"])] if f"{name}.places" in arrays else values
