"""Writes the page and the summary, and keeps the run in history/."""

from textsweep.files.atomic import write_lines
from textsweep.files.folder import Folder
from textsweep.report.last_run import History
from textsweep.report.opening import Opening
from textsweep.report.page import write_page
from textsweep.report.results import Results
from textsweep.report.summary import summary
from textsweep.settings.data import Dataset


def main(results: Folder, dataset: Dataset) -> None:
    finished = Results.open(results, dataset)
    history = History(finished)
    opening, since = Opening.of(finished), history.since_last_run()
    write_page(finished, opening, since)
    write_lines(results / "summary.txt", summary(finished, opening, since))
    history.keep()
