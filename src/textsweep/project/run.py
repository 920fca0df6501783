"""One call of `snakemake`: its config, its lock, and what it says at the end."""

import os
import sys
import time
from pathlib import Path
from typing import Any, NoReturn

from filelock import FileLock, Timeout

from textsweep.errors import InputError
from textsweep.learners.memory import available_mb
from textsweep.project.plan import RESULTS, Plan
from textsweep.project.terminal import Terminal, say
from textsweep.settings.config import load_config

# Snakemake takes a result without a record of its settings for a fresh one. This file goes when its records go.
RECORDS_BEGAN = ".snakemake/textsweep-began"


def _stop(message: str) -> NoReturn:
    """Snakemake would wrap an exception in a traceback."""
    say(message)
    os._exit(1)


class Run:
    def __init__(self, workflow: Any, logger: Any) -> None:
        os.environ["TEXTSWEEP_PYTHON"] = sys.executable
        try:
            files = list(map(Path, workflow.overwrite_configfiles)) or [Path("config.yaml")]
            datasets = load_config(
                [Path(os.path.relpath(file)) for file in files], dict(workflow.config_settings.config)
            )
            self.plans = {
                name: Plan(name, dataset, frozenset(datasets)) for name, dataset in datasets.items()
            }
            self.absent = [name for name, plan in self.plans.items() if plan.needs_network]
        except InputError as error:
            _stop(str(error))
        self.terminal, self._began, self._lock = (
            Terminal(self.plans),
            time.time(),
            FileLock(".snakemake/textsweep-lock"),
        )
        if not Path(RECORDS_BEGAN).exists():
            Path(RECORDS_BEGAN).parent.mkdir(exist_ok=True)
            Path(RECORDS_BEGAN).touch()
        output = workflow.output_settings
        if workflow.is_main_process and not (output.dryrun or output.verbose or output.printshellcmds):
            self.terminal.take_over(logger)
        self._workflow = workflow

    def offline(self) -> list[Plan]:
        """The data sets that need no download. Says how to get the others, once."""
        while self.absent:
            name = self.absent.pop(0)
            say(
                f"{name} is left out, as its file is not here. To download and run it: snakemake --cores 4 {name}"
            )
        return [plan for plan in self.plans.values() if not plan.needs_network]

    def start(self) -> None:
        try:
            self._lock.acquire(blocking=False)  # the system releases it however this process ends
        except Timeout:
            _stop("Another run is at work in this folder. Wait for it to end, or stop it.")
        self.terminal.running = True
        if self._workflow.local_exec:
            self._workflow.scheduler.job_rate_limiter = (
                None  # spares clusters, and delays each exit by a second
            )
        if self._workflow.local_exec and "mem_mb" not in self._workflow.global_resources:
            self._workflow.register_resource("mem_mb", available_mb())  # large jobs then wait for each other

    def end(self) -> None:
        for name in self.plans:
            if (
                summary := Path(RESULTS, name, "summary.txt")
            ).exists() and summary.stat().st_mtime >= self._began:
                print(f"\n{summary.read_text('utf-8')}", end="", flush=True)
        self.terminal.show_failures()
