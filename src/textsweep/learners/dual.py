"""Dual coordinate descent for the L2-regularized squared hinge loss (Hsieh et al., ICML 2008).

One pass over the rows serves several two-class problems at once, each in a lane of a vector: reading
a feature's weight for 16 problems costs what reading it for one does.
"""

import numpy as np

from textsweep.simd import gather, kernel, product, scatter
from textsweep.sparse import Array, Rows

LANES = 16
_MAX_EPOCHS = 1000


@kernel
def _epoch(rows: tuple, order: Array, problem: tuple, state: tuple, tolerance: Array, needed: Array) -> float:
    """One visit to each row in `order`. Returns the worst projected gradient, as a multiple of the tolerance.

    sign, ridge, curvature, alpha: [rows, lanes]. weights: [features, lanes]. stretch: [features] or empty.
    """
    indptr, indices, data = rows
    sign, ridge, curvature, stretch = problem
    alpha, weights, bias, stretched = state
    lanes, worst = len(bias), np.float32(0)
    score, step = np.empty(lanes, np.float32), np.empty(lanes, np.float32)
    for i in order:
        start, stop = indptr[i], indptr[i + 1]
        for lane in range(lanes):
            score[lane] = bias[lane]
        gather(indices, data, start, stop, weights, score)
        moved, near = False, False
        for lane in range(lanes):
            old = alpha[i, lane]
            gradient = sign[i, lane] * score[lane] - np.float32(1) + ridge[i, lane] * old
            new = max(old - gradient / curvature[i, lane], np.float32(0))
            worst = max(worst, abs(new - old) * curvature[i, lane] / tolerance[lane])
            moved |= new != old
            near |= gradient < np.float32(0.1)
            alpha[i, lane], step[lane] = new, (new - old) * sign[i, lane]
            bias[lane] += step[lane]
        needed[i] = moved | near
        if moved and len(stretch):
            for at in range(start, stop):
                stretched[at - start] = data[at] * stretch[indices[at]]
            scatter(indices[start:stop], stretched, 0, stop - start, weights, step)
        elif moved:
            scatter(indices, data, start, stop, weights, step)
    return worst


def _aligned_zeros(features: int, lanes: int) -> Array:
    """A feature's lanes then share one cache line."""
    room = np.zeros(features * lanes + LANES, np.float32)
    skip = -room.ctypes.data % 64 // 4
    return room[skip : skip + features * lanes].reshape(features, lanes)


def solve(
    rows: Rows, sign: Array, cost: Array, tolerance: Array, squares: Rows, stretch: Array | None, seed: int
) -> tuple[Array, Array]:
    """Per lane, minimizes (sum(w**2 / stretch) + b**2) / 2 + sum(cost * max(0, 1 - sign * (x @ w + b))**2).

    sign, cost: [rows, lanes]. squares: the rows with each value squared. Returns w [features, lanes] and b.
    """
    lanes = sign.shape[1]
    spare = (1 << (lanes - 1).bit_length()) - lanes  # a power of two is one vector operation
    sign, cost = (np.pad(array.astype(np.float32), [(0, 0), (0, spare)], "edge") for array in (sign, cost))
    tolerance = np.pad(tolerance.astype(np.float32), (0, spare), "edge")
    ridge = 0.5 / cost
    norms = product(squares, (np.ones(rows.width) if stretch is None else stretch)[:, None])
    problem = sign, ridge, norms + 1 + ridge, np.empty(0, np.float32) if stretch is None else stretch
    weights, bias = _aligned_zeros(rows.width, lanes + spare), np.zeros(lanes + spare, np.float32)
    state = np.zeros_like(sign), weights, bias, np.empty(np.diff(rows.indptr).max(), np.float32)

    # Rows far beyond the margin in every lane are left out until the rest has settled, then checked again.
    random, needed = np.random.default_rng(seed), np.ones(len(rows), bool)
    for _ in range(_MAX_EPOCHS):
        order = random.permutation(np.flatnonzero(needed))
        if _epoch(rows.arrays, order, problem, state, tolerance, needed) <= 1:
            if len(order) == len(rows):
                break
            needed[:] = True
    return weights[:, :lanes], bias[:lanes]
