"""Settings for a process that is textsweep's alone: a job, or the command line. The library changes none of them."""

import gc
import os
import sys


def own_process() -> None:
    """Call before NumPy is imported."""
    # More BLAS threads slow sparse work down, and would make sums depend on the number of cores.
    for library in "OMP", "OPENBLAS", "MKL", "RAYON":
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
    sys.setswitchinterval(2e-4)  # else a thread waits 5 ms for the GIL after each kernel
    gc.set_threshold(100_000, 50, 100)  # imports and rows make many objects, and hardly a cycle


def do_without(*libraries: str) -> None:
    """Makes them look absent. spaCy and NLTK would spend seconds on importing what they do not need here."""
    for name in libraries:
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]
