"""Writes the page and the summary."""

from textsweep.files.atomic import write_lines
from textsweep.files.folder import Folder
from textsweep.files.history import keep_in_history
from textsweep.report.page import write_page
from textsweep.report.results import Results
from textsweep.report.summary import summary
from textsweep.settings.data import Dataset


def main(results: Folder, dataset: Dataset) -> None:
    finished = Results.open(results, dataset)
    write_page(finished)
    write_lines(results / "summary.txt", summary(finished))
    keep_in_history(results.path)
