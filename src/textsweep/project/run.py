"""One call of `snakemake`: its config, its lock, and what it says at the end."""

import os
import sys
import threading
import time
from pathlib import Path
from typing import Any, NoReturn

from filelock import FileLock, Timeout

from textsweep.errors import InputError
from textsweep.files import logs
from textsweep.learners.work import Size, cuts_sentence, left_out
from textsweep.project.orders import STATE, plan_variable, write_order
from textsweep.project.plan import Plan
from textsweep.project.preloader import Preloader
from textsweep.settings.config import load_config


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _stop(message: str) -> NoReturn:
    """Snakemake would wrap an exception in a traceback."""
    say(message)
    os._exit(1)


class Run:
    def __init__(self, config: dict[str, Any], config_files: list[Path]) -> None:
        # Snakemake takes a result without a record of its settings for a fresh one. This file goes when its records go.
        # A module's `prefix` would move a relative path, and an absolute one would redo a project that has moved.
        is_module = "datasets" in config and not config_files
        self.records_began = (STATE.absolute() if is_module else STATE) / "began"
        try:
            datasets = load_config(config, list(map(Path, config_files)))
            self.plans = {
                name: Plan(name, dataset, frozenset(datasets)) for name, dataset in datasets.items()
            }
            self._absent = [name for name, plan in self.plans.items() if plan.needs_network]
            for name, plan in self.plans.items():
                plan.check_extras()
                os.environ[plan_variable(name)] = write_order(list(plan.orders.values()))
            if not self.records_began.exists():
                self.records_began.touch()
        except InputError as error:
            _stop(str(error))
        except OSError as error:
            _stop(
                f"{error.filename or STATE}: {error.strerror}. Run in a folder that you can write to, with free space."
            )
        self._told: set[str] = set()
        os.environ["TEXTSWEEP_PYTHON"] = sys.executable
        self._began, self._lock = time.time(), FileLock(".snakemake/textsweep-lock")
        # Elsewhere than on Linux, system libraries may not survive a fork. A module gets no `onstart`.
        self._preloader = Preloader() if sys.platform == "linux" and not is_module else None

    @property
    def offline(self) -> list[Plan]:
        """The data sets that need no download."""
        return [plan for plan in self.plans.values() if not plan.needs_network]

    def say_what_is_absent(self) -> list[str]:
        """Says how to get the others, once. It is an input of `all`, so that only a run of everything says it."""
        while self._absent:
            name = self._absent.pop(0)
            say(
                f"{name} is left out, as its file is not here. To download and run it: snakemake --cores 4 {name}"
            )
        return []

    def sweeps_that_fit(self, plan: Plan, size_file: str) -> list[str]:
        """Once the data set is split. Says which are cut, once."""
        size = Size.read(Path(size_file))
        names = left_out(plan.dataset.sweeps, size)
        if plan.name not in self._told and (cuts := cuts_sentence(plan.dataset.sweeps, size)):
            self._told.add(plan.name)
            say(f"{plan.name}: {cuts}")
        return [name for name in plan.dataset.sweeps if name not in names]

    def start(self) -> None:
        try:
            self._lock.acquire(blocking=False)  # the system releases it however this process ends
        except Timeout:
            _stop("Another run is at work in this folder. Wait for it to end, or stop it.")
        if self._preloader:
            self._preloader.take_jobs()

    def end(self) -> None:
        """Shows the results and the failures of this run."""
        for plan in self.plans.values():
            lines = [
                own.read_text("utf-8")
                for name in ("summary.txt", "predictions.txt")
                for own in self._new(plan, name)
            ]
            print("\n" * bool(lines) + "".join(lines), end="", flush=True)
        for plan in self.plans.values():
            failures = {logs.failure(log): log for log in self._new(plan, "logs/*.log") if not logs.cost(log)}
            for cause, log in failures.items():
                say(f"\n{plan.name} failed: {cause}\n  log: {log}")
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):  # Python would wait up to a second for these to run out
                thread.cancel()

    def _new(self, plan: Plan, pattern: str) -> list[Path]:
        return [
            path for path in sorted(Path(plan.folder).glob(pattern)) if path.stat().st_mtime >= self._began
        ]
