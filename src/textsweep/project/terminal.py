"""Keeps the terminal calm: a line per job, then the result. Snakemake's own log keeps the rest."""

import logging
import sys
from collections.abc import Iterable
from pathlib import Path

from textsweep import joblog

_PREAMBLE = ("Building DAG", "Using shell", "Assuming unrestricted")


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class Terminal(logging.Filter):
    def __init__(self, datasets: Iterable[str]) -> None:
        super().__init__()
        self._not_work = {"all", "total", *datasets}
        self.running, self.total, self.begun = False, 0, 0
        self.failed: list[Path] = []

    def take_over(self, logger: logging.Logger) -> None:
        logging.raiseExceptions = False  # on a full disk, each line of the log would print a traceback
        for handler in logger.handlers:
            if handler.name == "DefaultStreamHandler":
                handler.addFilter(self)

    def filter(self, record: logging.LogRecord) -> bool:
        fields, event, message = vars(record), str(getattr(record, "event", "")), record.getMessage()
        if event == "run_info":
            self.total = sum(count for rule, count in fields["stats"].items() if rule not in self._not_work)
        elif event == "job_info" and fields["rule_msg"]:
            self.begun += 1
            say(f"[{self.begun:{len(str(self.total))}}/{self.total}] {fields['rule_msg']}")
        elif event == "job_error":
            self.failed += [path for log in fields["log"] if (path := Path(log)) not in self.failed]
        if not self.running:
            return event not in ("run_info", "resources_info") and not message.startswith(_PREAMBLE)
        about_a_job = (
            event == "job_error"
            or "textsweep.stages" in message
            or message.startswith(("Exiting because", "At least one job"))
        )
        return (
            record.levelno >= logging.WARNING and not about_a_job and not (self.failed and event == "error")
        )

    def show_failures(self) -> None:
        unexplained = "The job was interrupted, or ran out of memory or disk space. Run again to finish."
        causes = {
            (log.parent.parent.name, joblog.cause(log) or unexplained): log for log in reversed(self.failed)
        }
        for (dataset, cause), log in reversed(causes.items()):
            say(f"\n{dataset} failed: {cause}\n  log: {log}")
