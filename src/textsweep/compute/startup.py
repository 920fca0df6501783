"""Settings for a process that is textsweep's alone: a job, or the command line. The library changes none of them."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_is_own = False


def own_process() -> None:
    """Call before NumPy is imported."""
    global _is_own
    _is_own = True
    # More BLAS threads slow sparse work down, and would make sums depend on the number of cores.
    for library in "OMP", "OPENBLAS", "MKL", "RAYON":
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
    os.environ["JE_ARROW_MALLOC_CONF"] = (
        "background_thread:false"  # a process that forks must have one thread
    )
    sys.setswitchinterval(2e-4)  # else a thread waits 5 ms for the GIL after each kernel
    gc.set_threshold(100_000, 50, 100)  # imports and rows make many objects, and hardly a cycle


@contextmanager
def doing_without(*libraries: str) -> Iterator[None]:
    """In textsweep's own processes, their import fails for the while, as if they were not installed."""

    class Refusal:
        def find_spec(self, name: str, *_: object, **__: object) -> None:
            if _is_own and name.partition(".")[0] in libraries:
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)

    sys.meta_path.insert(0, refusal := Refusal())
    try:
        yield
    finally:
        sys.meta_path.remove(refusal)
