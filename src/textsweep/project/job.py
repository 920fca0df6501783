"""Runs one job: a script of workflow/scripts/ with its order's settings, and with all output in its log."""

import errno
import json
import os
import runpy
import sys
import tempfile
import time
import traceback
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from textsweep.compute import parallel
from textsweep.errors import InputError
from textsweep.files import logs
from textsweep.files.folder import Folder
from textsweep.project.code import script_path
from textsweep.project.orders import plan_variable
from textsweep.project.outdated import Receipt, begin_job
from textsweep.settings import data, types  # noqa: F401  (`data` defines the classes that orders name)


def run_job(arguments: list[str]) -> int:
    """Returns the exit code."""
    began, job = time.perf_counter(), _parse(arguments)
    os.environ[parallel.THREADS_VARIABLE] = job.threads
    terminal = parallel.keep_terminal()
    try:
        order = types.from_json(text := Path(job.order).read_text())
        try:
            _clear_outdated(job, order)  # which may remove old logs, so the new one is opened after it
        finally:
            _send_output_to(Path(job.log))
        print(text[:10_000], flush=True)
        _run_script(job, order)
        print(logs.success_line(time.perf_counter() - began), file=sys.stderr, flush=True)
    except Exception as error:
        try:
            print(traceback.format_exc() + logs.failure_line(_cause(error)), file=sys.stderr, flush=True)
        except OSError:  # the disk is too full for the log
            with suppress(OSError):
                print(_cause(error), file=terminal, flush=True)
        return 1
    return 0


def _parse(arguments: list[str]) -> Namespace:
    parser = ArgumentParser()
    for name in "order", "log", "threads":
        parser.add_argument(name)
    for name in "--input", "--output":
        parser.add_argument(name, nargs="*")
    return parser.parse_args(arguments)


def _clear_outdated(job: Namespace, order: dict[str, Any]) -> None:
    if "state" in order:  # a download has none, and outlives every edit
        current = json.loads(Path(os.environ[plan_variable(order["dataset"])]).read_bytes())
        begin_job(Receipt(job.order, str(Path(job.log).parents[1]), job.input, job.output, job.log), current)


def _send_output_to(log: Path) -> None:
    """Whatever libraries print belongs in the log."""
    with log.open("wb") as file:
        for stream in 1, 2:
            os.dup2(file.fileno(), stream)


def _run_script(job: Namespace, order: dict[str, Any]) -> None:
    folder = Path(job.log).parents[1]
    tempfile.tempdir = str(folder)  # the system's may be held in memory
    results = Folder(folder, frozenset(map(Path, job.input + job.output)))
    runpy.run_path(str(script_path(order["script"])))["main"](results, **order["settings"])
    sys.stdout.flush()


def _cause(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The memory ran out. Run with fewer --cores, or use online learners."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Free some space, and run again."
    return f"{type(error).__name__}: {error}"
