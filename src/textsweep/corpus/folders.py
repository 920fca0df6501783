"""A folder per class, with a file per text."""

from collections.abc import Iterator
from posixpath import commonpath

from textsweep import limits
from textsweep.corpus.containers import Opener, stream, too_long
from textsweep.corpus.header import Record, Wanted, find_columns, missing_column
from textsweep.settings.data import Source

COLUMNS = ["text", "label", "id", "split"]
_PARTS = {
    "train": "train",
    "valid": "valid",
    "val": "valid",
    "dev": "valid",
    "validation": "valid",
    "test": "test",
}
_UNLABELLED = ("unsup", "unlabeled", "unlabelled")


def layout(names: list[str]) -> dict[str, tuple[str, str]]:
    """Each text's label and part. Loose files beside the class folders are no texts, unless there is nothing else."""
    paths = [name.split("/") for name in names]
    deepest = max(map(len, paths), default=0)
    shared = commonpath(
        ["/".join(path[:-1]).lstrip("/") for path in paths if len(path) > min(1, deepest - 1)] or [""]
    )
    root = shared.count("/") + bool(shared)
    inner = {name: path[root:-1] for name, path in zip(names, paths, strict=True)}
    if not any(inner.values()):
        return dict.fromkeys(names, ("", ""))
    if any(len(folders) > 1 and folders[0].lower() == "train" for folders in inner.values()):
        parted = ((name, folders) for name, folders in inner.items() if len(folders) > 1)
        return {
            name: (path[1], _PARTS[path[0].lower()]) for name, path in parted if path[0].lower() in _PARTS
        }
    return {name: (folders[0], "") for name, folders in inner.items() if folders}


def read_folders(title: str, files: dict[str, Opener], source: Source, wanted: Wanted) -> Iterator[Record]:
    if (places := find_columns(title, COLUMNS, wanted)) is None:
        raise missing_column(title, wanted, COLUMNS)
    for name, (label, part) in layout(list(files)).items():
        file = stream(f"{title}/{name}", files[name])
        with file.open() as raw:
            data = raw.read(4 * limits.TEXT_CHARS + 1)
        if len(data) > 4 * limits.TEXT_CHARS:
            raise too_long(file.name)
        try:
            text = data.decode(source.encoding or "utf-8").removeprefix("\ufeff")
        except UnicodeError:
            raise file.undecodable(source.encoding) from None
        cells = text, "" if label.lower() in _UNLABELLED else label, name, part
        yield name, [cells[at] for at in places]
