"""Settings for a process that is textsweep's alone: a job, or the command line. The library changes none of them."""

import gc
import os
import sys
import threading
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
    sys.setswitchinterval(2e-4)  # else a thread waits 5 ms for the GIL after each kernel
    gc.set_threshold(100_000, 50, 100)  # imports and rows make many objects, and hardly a cycle


@contextmanager
def without(*modules: str) -> Iterator[None]:
    """Hides slow modules from a library that imports them only if it can, for features that we do not use."""
    thread = threading.get_ident()

    class Hiding:
        def find_spec(self, name: str, path: object, target: object = None) -> None:
            if _owned and name in modules and threading.get_ident() == thread:
                raise ModuleNotFoundError(name, name=name)

    sys.meta_path = [
        hiding := Hiding(),
        *sys.meta_path,
    ]  # a new list, as other threads may be going through it
    try:
        yield
    finally:
        sys.meta_path = [finder for finder in sys.meta_path if finder is not hiding]
