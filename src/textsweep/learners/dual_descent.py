"""Dual coordinate descent for the L2-regularized squared hinge loss (Hsieh et al., ICML 2008).

One pass over the rows serves several two-class problems at once, each in a lane of a vector: reading
a feature's weight for 16 problems costs what reading it for one does.
"""

import numpy as np

from textsweep.compute.compiler import kernel
from textsweep.compute.simd import gather, prefetch, product, scatter
from textsweep.compute.sparse import Array, SparseRows

LANES = 16
# The value of the constant feature. At 1, it ties all rows together, which doubles the passes needed.
INTERCEPT_SCALING = 0.25
BIAS_SQUARED = np.float32(INTERCEPT_SCALING**2)
_MAX_EPOCHS = 1000
_SETTLED = 0.2  # of the tolerance: such a row moves no weight
# Shares of the rows that may be beyond the tolerance, for each unit of it: at the end, and before the first check of
# the far rows. The last few of many rows would take most of the time, and change no answer.
_STRAYS, _EARLY_STRAYS = 0.025, 0.15
FAR = -1


@kernel
def visit_rows(rows: tuple, order: Array, problem: tuple, state: tuple, unrest: Array) -> None:
    """One visit to each row in `order`. Its unrest is its worst projected gradient, in tolerances, or FAR.

    sign, ridge, curvature, alpha: [rows, lanes]. weights: [features, lanes]. stretch: [features] or empty.
    """
    indptr, indices, data = rows
    sign, ridge, curvature, stretch, tolerance = problem
    alpha, weights, bias, stretched = state
    lanes = len(bias)
    score, step = np.empty(lanes, np.float32), np.empty(lanes, np.float32)
    for turn, i in enumerate(order):
        # In a random order, each row would wait for the memory.
        following = order[min(turn + 1, len(order) - 1)]
        prefetch(indptr, order[min(turn + 2, len(order) - 1)])
        for by_lane in sign, ridge, curvature, alpha:
            prefetch(by_lane, following * lanes)
        for at in range(indptr[following], min(indptr[following + 1], indptr[following] + 256), 16):
            prefetch(indices, at)
            prefetch(data, at)
        start, stop = indptr[i], indptr[i + 1]
        for lane in range(lanes):
            score[lane] = bias[lane]
        gather(indices, data, start, stop, weights, score)
        worst, near = np.float32(0), False
        for lane in range(lanes):
            old = alpha[i, lane]
            gradient = sign[i, lane] * score[lane] - np.float32(1) + ridge[i, lane] * old
            new = max(old - gradient / curvature[i, lane], np.float32(0))
            worst = max(worst, (abs(gradient) if old > 0 else -gradient) / tolerance[lane])
            near |= (gradient < np.float32(0.1)) | (old > 0)
            step[lane] = new
        unrest[i] = worst if near else FAR
        if worst <= _SETTLED:
            continue
        for lane in range(lanes):
            alpha[i, lane], step[lane] = step[lane], (step[lane] - alpha[i, lane]) * sign[i, lane]
            bias[lane] += step[lane] * BIAS_SQUARED
        if len(stretch):
            columns, values = indices[start:stop], data[start:stop]
            for at in range(len(values)):
                stretched[at] = values[at] * stretch[np.uint32(columns[at])]
            scatter(columns, stretched, 0, stop - start, weights, step)
        else:
            scatter(indices, data, start, stop, weights, step)


@kernel
def squared_norms(rows: tuple, stretch: Array) -> Array:
    """Of each row with its constant feature. stretch: [features] or empty."""
    indptr, indices, data = rows
    norms = np.empty(len(indptr) - 1, np.float32)
    for i in range(len(norms)):
        norm = BIAS_SQUARED
        for at in range(np.uint64(indptr[i]), np.uint64(indptr[i + 1])):
            norm += data[at] * data[at] * (stretch[np.uint32(indices[at])] if len(stretch) else np.float32(1))
        norms[i] = norm
    return norms


def _aligned_zeros(features: int, lanes: int) -> Array:
    """A feature's lanes then share one cache line."""
    room = np.zeros(features * lanes + LANES, np.float32)
    skip = -room.ctypes.data % 64 // 4
    return room[skip : skip + features * lanes].reshape(features, lanes)


def solve(
    rows: SparseRows,
    sign: Array,
    cost: Array,
    tolerance: Array,
    stretch: Array | None,
    prior: Array | None,
    seed: int,
) -> tuple[Array, Array, Array]:
    """Per lane, minimizes sum(cost * max(0, 1 - sign * (x @ w + b))**2) plus half of
    sum((w - prior)**2 / stretch) + (b / INTERCEPT_SCALING)**2.

    sign, cost: [rows, lanes]. Returns w [features, lanes], b, and whether each lane has converged.
    """
    lanes = sign.shape[1]
    spare = (1 << (lanes - 1).bit_length()) - lanes  # a power of two is one vector operation
    sign, cost = (np.pad(array.astype(np.float32), [(0, 0), (0, spare)], "edge") for array in (sign, cost))
    tolerance = np.pad(tolerance.astype(np.float32), (0, spare), "edge")
    ridge = 0.5 / cost
    stretch = np.empty(0, np.float32) if stretch is None else stretch
    problem = (
        sign,
        ridge,
        squared_norms(rows.arrays, stretch)[:, None] + ridge,
        stretch,
        tolerance,
    )
    weights, bias = _aligned_zeros(rows.width, lanes + spare), np.zeros(lanes + spare, np.float32)
    if prior is not None:
        weights[:] = np.pad(prior, [(0, 0), (0, spare)], "edge")
    state = np.zeros_like(sign), weights, bias, np.empty(np.diff(rows.indptr).max(), np.float32)

    random, unrest = np.random.default_rng(seed), np.zeros(len(rows), np.float32)

    def visit(chosen: Array) -> None:
        visit_rows(rows.arrays, random.permutation(chosen), problem, state, unrest)

    strays, allowed = (int(share * min(tolerance.min(), 1) * len(rows)) for share in (_STRAYS, _EARLY_STRAYS))
    for _ in range(_MAX_EPOCHS):
        # Rows far beyond the margin in every lane are left out until the rest has settled, then checked again.
        visit(chosen := np.flatnonzero(unrest != FAR))
        restless = np.count_nonzero(unrest > 1)
        if restless <= strays and len(chosen) == len(rows):
            return weights[:, :lanes], bias[:lanes], np.ones(lanes, bool)
        if restless <= allowed:
            unrest[:], allowed = 0, strays
            continue
        # A few rows, such as near copies with different labels, need a hundred times the visits of the rest.
        count = max(len(chosen) // 8, 16)
        while count >= 4:
            chosen = chosen[unrest[chosen] >= np.sort(unrest[chosen])[-count:][0]][:count]
            visit(chosen)
            visit(chosen)
            count //= 2
    alpha = state[0]
    gradient = sign * (product(rows, weights) + bias) - 1 + ridge * alpha
    worst = np.where(alpha > 0, np.abs(gradient), -gradient).max(0)
    return weights[:, :lanes], bias[:lanes], (worst <= tolerance)[:lanes]
