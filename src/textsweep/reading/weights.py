"""A column of row weights."""

import math

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.errors import InputError
from textsweep.reading.columns import Table


def read_weights(table: Table, name: str) -> Array:
    """From a table of that one column."""
    cells = table.columns[0].to_pylist()
    weights = np.fromiter(map(_number, cells), float, len(cells))
    for row in np.flatnonzero(~(np.isfinite(weights) & (weights >= 0))).tolist():
        found = repr(cells[row][:40]) if cells[row].strip() else "missing"
        raise InputError(
            f"{table.place(row)}: the weight in {name!r} is {found}. Give a number of 0 or more, such as 1 or 0.5."
        )
    return weights


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan
