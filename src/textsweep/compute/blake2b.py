"""BLAKE2b (RFC 7693) with a digest of 8 bytes, for kernels. A call of `hashlib` costs more than a short text's hash."""

from typing import Any

import numpy as np
from numba import njit

from textsweep.compute.compiler import kernel
from textsweep.compute.sparse import Array

BLOCK_BYTES = 128

_START = np.array(
    [
        0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
        0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179,
    ],
    np.uint64,
)  # fmt: skip
_PARAMETERS = np.uint64(0x01010008)
_ORDERS = (
    "0123456789abcdef ea489fd61c02b753 b8c052fdae367194 7931dcbe265a40f8 905724afe1bc683d "
    "2c6a0b834d75fe19 c51fed4a0763928b db7ec13950f4862a 6fe9b308c2d714a5 a2847615fb9e3cd0"
)
_SCHEDULE = np.array([[int(digit, 16) for digit in order] for order in _ORDERS.split()] * 2, np.uint8)[
    :12
].copy()


@njit
def _rotated(word: Any, bits: int) -> Any:
    return word >> np.uint64(bits) | word << np.uint64(64 - bits)


@njit
def _mixed(a: Any, b: Any, c: Any, d: Any, x: Any, y: Any) -> tuple:
    a += b + x
    d = _rotated(d ^ a, 32)
    c += d
    b = _rotated(b ^ c, 24)
    a += b + y
    d = _rotated(d ^ a, 16)
    c += d
    return a, _rotated(b ^ c, 63), c, d


@kernel
def _compress(state: Array, words: Array, done: int, is_last: bool) -> None:
    a0, a1, a2, a3, b0, b1, b2, b3 = state
    c0, c1, c2, c3, d0, d1, d2, d3 = _START
    d0, d2 = d0 ^ np.uint64(done), ~d2 if is_last else d2
    for turn in range(len(_SCHEDULE)):
        order = _SCHEDULE[turn]
        a0, b0, c0, d0 = _mixed(a0, b0, c0, d0, words[order[0]], words[order[1]])
        a1, b1, c1, d1 = _mixed(a1, b1, c1, d1, words[order[2]], words[order[3]])
        a2, b2, c2, d2 = _mixed(a2, b2, c2, d2, words[order[4]], words[order[5]])
        a3, b3, c3, d3 = _mixed(a3, b3, c3, d3, words[order[6]], words[order[7]])
        a0, b1, c2, d3 = _mixed(a0, b1, c2, d3, words[order[8]], words[order[9]])
        a1, b2, c3, d0 = _mixed(a1, b2, c3, d0, words[order[10]], words[order[11]])
        a2, b3, c0, d1 = _mixed(a2, b3, c0, d1, words[order[12]], words[order[13]])
        a3, b0, c1, d2 = _mixed(a3, b0, c1, d2, words[order[14]], words[order[15]])
    for at, change in enumerate((a0 ^ c0, a1 ^ c1, a2 ^ c2, a3 ^ c3, b0 ^ d0, b1 ^ d1, b2 ^ d2, b3 ^ d3)):
        state[at] ^= change


@kernel
def blake2b(message: Array, length: int) -> Any:
    """Of the first `length` bytes, as one little-endian word. `message` has room for whole blocks, and is padded."""
    blocks = max(1, -(-length // BLOCK_BYTES))
    message[length : blocks * BLOCK_BYTES] = 0
    state, words = _START.copy(), message[: blocks * BLOCK_BYTES].view(np.uint64)
    state[0] ^= _PARAMETERS
    for block in range(blocks):
        _compress(state, words[16 * block :], min(length, (block + 1) * BLOCK_BYTES), block == blocks - 1)
    return state[0]
