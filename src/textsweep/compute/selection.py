"""The highest values of each row of a matrix."""

import numpy as np

from textsweep.compute.compiler import kernel
from textsweep.compute.sparse import Array


@kernel
def _insert_highest(dense: Array, values: Array, columns: Array) -> None:
    """Insertion sort into a short list, which few entries enter. dense: [rows, all]. values, columns: [rows, few]."""
    last = values.shape[1] - 1
    for row in range(len(dense)):
        best, where = values[row], columns[row]
        least = np.float32(-np.inf)
        for column, value in enumerate(dense[row]):
            if value > least or column <= last:
                at = min(column, last)
                while at > 0 and best[at - 1] < value:
                    best[at], where[at] = best[at - 1], where[at - 1]
                    at -= 1
                best[at], where[at] = value, column
                least = best[last] if column >= last else least


def highest_in_rows(dense: Array, count: int) -> tuple[Array, Array, Array]:
    """The values, highest first, and their columns. Then the mean and the number of each row's other finite values."""
    values, columns = np.empty((len(dense), count), np.float32), np.empty((len(dense), count), np.int32)
    _insert_highest(np.ascontiguousarray(dense, np.float32), values, columns)
    is_finite = np.isfinite(dense[:1]).ravel()  # the same in every row
    others = max(int(is_finite.sum()) - count, 0)
    totals = (dense if is_finite.all() else dense[:, is_finite]).sum(1) - values.sum(
        1, where=np.isfinite(values)
    )
    return (
        values,
        columns,
        np.column_stack([totals / max(others, 1), np.full(len(dense), others)]).astype(np.float32),
    )
