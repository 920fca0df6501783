"""A calm terminal for `snakemake --logger textsweep`: a line per job. Snakemake's own log keeps the rest.

Snakemake finds a plugin by this package's name, and imports it on every run, so it imports next to nothing.
"""

import logging
import sys
from pathlib import Path

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        settings = self.common_settings
        self._shows_all = settings.dryrun or settings.verbose or settings.printshellcmds
        self._jobs: int | None = None  # known once the run has begun
        self._begun, self._has_failed = 0, False
        self._held: list[str] = []  # what matters only if no job runs, or if no job's failure explains it
        logging.raiseExceptions = False  # on a full disk, each line of the log would print a traceback

    def emit(self, record: logging.LogRecord) -> None:
        fields = vars(record)
        event = fields.get("event")
        if self._shows_all:
            self._say(self.format(record))
        elif event == LogEvent.RUN_INFO:
            self._jobs, self._held = fields["stats"]["total"], []
        elif event == LogEvent.JOB_INFO:
            self._begun += 1
            self._say(
                f"[{self._begun:{len(str(self._jobs))}}/{self._jobs}] {fields['rule_msg'] or fields['rule_name']}"
            )
        elif event == LogEvent.JOB_ERROR:
            self._report_failure(fields["log"])
        elif record.levelno == logging.WARNING:
            self._say(self.format(record))
        elif self._jobs is None or record.levelno > logging.WARNING:
            self._held.append(self.format(record))

    def _report_failure(self, job_logs: list[str]) -> None:
        """At once, since other jobs go on for a while."""
        from textsweep.files.logs import failure

        if not self._has_failed:
            self._say("\n".join(f"[!] {failure(Path(log))}" for log in job_logs))
        self._has_failed = bool(job_logs)

    def _say(self, text: str) -> None:
        if text and text != "None":
            print(text, file=sys.stdout if self.common_settings.stdout else sys.stderr, flush=True)

    def close(self) -> None:
        self._say("" if self._has_failed else "\n".join(self._held))
        self._held = []
        super().close()
