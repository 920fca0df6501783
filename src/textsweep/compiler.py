"""The decorator of compiled kernels."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from textsweep.startup import without

# Numba's cache watches only a kernel's own file. This mark in its name makes it watch what kernels inline.
_MARK = f"_{zlib.crc32(Path(__file__).with_name('simd.py').read_bytes()):08x}"


class _Cache(FunctionCache):
    """Numba's own loads the whole compiler first: a third of a small job's time, which a cached kernel never uses.

    This leans on Numba's internals, and is why pyproject.toml bounds its version.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with without("scipy.linalg"):
            return self._load_overload(sig, target_context)


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Call a kernel with one set of types only: jobs that cache two at once can mix up their files."""
    function.__qualname__ += _MARK
    compiled: Any = njit(nogil=True, error_model="numpy")(function)
    compiled._cache = _Cache(function)
    return compiled
