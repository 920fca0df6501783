"""The decorator of compiled kernels."""

import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from llvmlite import binding
from numba import njit

# Files whose kernels those of other files call
_INLINED = (
    *("compute/blake2b.py", "compute/code_points.py", "compute/simd.py", "compute/softmax.py"),
    *("features/hashing.py", "features/slots.py", "learners/dual_descent.py"),
)


def _cache_mark() -> str:
    """Goes into the names of cached kernels.

    Numba watches only a kernel's own file, not what it inlines from others. And it numbers the files of one kernel
    as they come, so nodes with different processors that share a cache could load each other's code.
    """
    processor = [binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()]
    processor += [os.environ.get(name, "") for name in ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES")]
    inlined = b"".join((Path(__file__).parents[1] / name).read_bytes() for name in _INLINED)
    return f"_{zlib.crc32(inlined + repr(processor).encode()):08x}"


_MARK = _cache_mark()


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Call a kernel with one set of types only: jobs that cache two at once can mix up their files."""
    function.__qualname__ += _MARK
    try:
        return njit(nogil=True, error_model="numpy", cache=True)(function)
    except (
        RuntimeError
    ):  # no folder can be written, as in a read-only container, so each process compiles anew
        return njit(nogil=True, error_model="numpy")(function)
