"""Lists the unlabelled rows that are most worth labelling."""

from textsweep.files.folder import Folder
from textsweep.training.next_labels import write_next_labels


def main(results: Folder, id_column: str | None) -> None:
    write_next_labels(results, id_column)
