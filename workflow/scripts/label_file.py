"""Labels the `predict` file, and writes a Kaggle submission."""

from textsweep.files.atomic import write_lines
from textsweep.files.folder import Folder
from textsweep.model.submission import write_predictions
from textsweep.report.summary import predicted_line


def main(results: Folder, id_column: str | None, names: dict[str, str]) -> None:
    counts = write_predictions(results, id_column)
    write_lines(results / "predictions.txt", [predicted_line(results, counts, names)])
