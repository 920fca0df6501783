"""A label's name as a first guess at its weights: a text that says "oven" probably has the tag `oven`."""

from dataclasses import replace

import numpy as np

from textsweep.compute.sparse import SparseRows
from textsweep.learners.problem import Problem
from textsweep.settings.learners import Svm


def name_priors(problem: Problem, point: Svm) -> SparseRows | None:
    """[columns, features]: what each column's weights are pulled toward, in place of 0.

    For a row of usual length, they give `name_weight` times the cosine of the row and the name.
    """
    if not (problem.names and point.name_weight):
        return None
    names, rows = problem.names(), problem.rows
    lengths = np.diff(names.indptr)
    norms = np.sqrt(np.bincount(names.row_of_entry, names.data**2, len(names)))
    usual_norm = np.sqrt(np.einsum("i,i->", rows.data, rows.data, dtype=float) / len(rows)) or 1
    return replace(
        names,
        data=(point.name_weight * names.data / np.repeat(norms, lengths) / usual_norm).astype(np.float32),
    )
