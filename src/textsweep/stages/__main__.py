"""Runs one job of the workflow: python -m textsweep.stages JOB LOG THREADS PARENT."""

import errno
import os
import signal
import sys
import tempfile
import threading
import time
import traceback
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from textsweep import joblog
from textsweep.errors import InputError
from textsweep.parallel import THREADS_VARIABLE
from textsweep.startup import own_process


def _end_with(parent: int) -> None:
    """A job that outlived a killed Snakemake would write into the next run's files."""
    while os.getppid() == parent:
        time.sleep(0.1)
    os._exit(1)


def _cause(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The memory ran out. Run with fewer --cores, or use online learners."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Free some space, and run again."
    return f"{type(error).__name__}: {error}"


def main(job: str, log: str, threads: str, parent: str) -> int:
    began = time.perf_counter()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with, args=[int(parent)], daemon=True).start()
    os.environ[THREADS_VARIABLE] = threads
    own_process()
    with warnings.catch_warnings(record=True) as warned:
        try:
            from textsweep.settings import data, types  # noqa: F401  (defines the classes that the job names)

            Path(log).write_text("")
            order = types.from_json(job)
            tempfile.tempdir = order["folder"]  # the system's may be held in memory
            import_module(f"textsweep.stages.{order['stage']}").run(
                Path(order["folder"]), **order["settings"]
            )
            notes = "".join(f"warning: {item.message}\n" for item in warned)
            joblog.write_success(Path(log), f"{job}\n{notes}", time.perf_counter() - began)
        except Exception as error:
            with suppress(OSError):
                joblog.write_failure(Path(log), f"{job}\n{traceback.format_exc()}", _cause(error))
                return 1
            print(_cause(error), file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    os._exit(main(*sys.argv[1:]))  # every file is closed, and tearing the libraries down takes a while
