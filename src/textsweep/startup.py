"""Settings for a process that is textsweep's alone: a job, or the command line. The library changes none of them."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_owned = False


def own_process() -> None:
    """Call before NumPy is imported."""
    global _owned
    _owned = True
    # More BLAS threads slow sparse work down, and would make sums depend on the number of cores.
    for library in "OMP", "OPENBLAS", "MKL", "RAYON":
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
    gc.set_threshold(100_000, 50, 100)  # imports and rows make many objects, and hardly a cycle


@contextmanager
def without(*modules: str) -> Iterator[None]:
    """Hides slow modules from a library that imports them only if it can, for features that we do not use."""
    hidden = [name for name in modules if _owned and name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
