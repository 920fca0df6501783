"""What the many files of a source are: the texts of classes, shards of one table, or columns side by side."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import PurePosixPath
from posixpath import basename, commonpath, dirname

from textsweep.errors import InputError, listing
from textsweep.reading.cleaning import column_key
from textsweep.reading.columns import MissingColumnError, Table, Wanted, find_columns
from textsweep.reading.formats import FOREIGN_BINARY, READERS, not_read, read_file
from textsweep.reading.lines import read_in_parallel, read_texts
from textsweep.reading.part_names import part_named, parts_named, without_part
from textsweep.reading.streams import Stream
from textsweep.settings.data import Part, Source

# Notes, and what Hugging Face and Spark keep beside their tables.
_NOTES = re.compile(
    r"(?i)(readme|licen[cs]e|copying|notice).*|(dataset_dict|dataset_infos?|state)\.json|cache-\w+\.arrow|_success"
)
_TWO_FILES = "Where texts and labels are in two files, give the files' names as `text` and `label`."
_UNLABELLED = ("unsup", "unlabeled", "unlabelled")


def read_folder(source: Source, files: dict[str, Stream], wanted: Wanted) -> Iterator[Table]:
    data = {name: file for name, file in files.items() if not _NOTES.fullmatch(basename(name))}
    tables = {name: file for name, file in data.items() if file.suffix in READERS}
    texts = _class_folders(list(files))
    if len(files) == 1 or len(data) == 1:
        read = data or files
        yield from read_file(next(iter(read.values())), source, wanted)
    elif read := _parallel_files(data, wanted):
        yield from _read_parallel(source, read, wanted)
    elif len(texts.keys() & data.keys() - tables.keys()) > len(tables) or (not tables and not wanted.labels):
        texts = texts or dict.fromkeys(data, ("", None))
        read = {name: files[name] for name in texts}
        yield from _read_classes(source, read, texts, wanted)
    else:
        read = tables or data
        yield from _read_shards(source, read, wanted)
    wanted.skipped["other files"] += len(data.keys() - read.keys())


def _inner_paths(names: list[str]) -> dict[str, list[str]]:
    """Each file's folders and name, below the folder that holds everything but loose files at the very top."""
    nested = [name for name in names if "/" in name] or names
    shared = commonpath([dirname(name).lstrip("/") for name in nested] or [""])
    return {name: name.lstrip("/").removeprefix(f"{shared}/").split("/") for name in names}


def _class_folders(names: list[str]) -> dict[str, tuple[str, Part | None]]:
    """The label and part of each file that lies in a class folder."""
    inner = {name: path[:-1] for name, path in _inner_paths(names).items() if len(path) > 1}
    tops = {folders[0]: part_named(folders[0]) for folders in inner.values()}
    has_classes = {folders[0] for folders in inner.values() if len(folders) > 1}
    parts = {top: part for top, part in tops.items() if part is not None and top in has_classes}
    others = [top for top in tops if top not in parts and top.lower() not in _UNLABELLED]
    if Part.TRAIN in parts.values() and (len(parts) > len(others) or "train" in map(str.lower, parts)):
        return {
            name: (own[1], parts[own[0]]) for name, own in inner.items() if own[0] in parts and len(own) > 1
        }
    if None not in tops.values():  # the folders are parts, so what lies in them is no class
        return {}
    return {name: (folders[0], None) for name, folders in inner.items()}


def _read_classes(
    source: Source, files: dict[str, Stream], texts: dict[str, tuple[str, Part | None]], wanted: Wanted
) -> Iterator[Table]:
    text_classes = {texts[name] for name, file in files.items() if file.suffix not in READERS}
    for name, file in files.items():
        if file.suffix in FOREIGN_BINARY:
            raise not_read(file.name, FOREIGN_BINARY[file.suffix])
        if texts[name] not in text_classes:
            raise InputError(
                f"{file.name}: this folder holds tables, and those beside it hold the texts of a class each. "
                "Move it away, or set `member` (--member) to what should be read."
            )
    for part, names in groupby(files, lambda name: texts[name][1]):
        labelled = (
            (files[name], "" if texts[name][0].lower() in _UNLABELLED else texts[name][0], name)
            for name in names
        )
        yield from read_texts(source.name, labelled, part, wanted)


def _read_shards(source: Source, files: dict[str, Stream], wanted: Wanted) -> Iterator[Table]:
    paths = {name: "/".join(path) for name, path in _inner_paths(list(files)).items()}
    # Without a header to go by, or in different formats, only their names can show that files belong together.
    kinds = {without_part(path) if source.columns else files[name].suffix for name, path in paths.items()}
    if not files or (len(kinds) > 1 and len(source.locations()) == 1):
        raise InputError(
            f"{source.name}: it is not clear which file to read. Set `member` (--member) to one of {listing(files)}. "
            + _TWO_FILES
        )
    parts = parts_named(source.name, paths.values())
    for name in sorted(files, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)):
        try:
            for table in read_file(files[name], source, wanted):
                yield replace(table, part=parts.get(paths[name], table.part))
        except MissingColumnError as error:
            if files[name].start().strip():  # Spark and the like leave empty shards
                raise MissingColumnError(
                    f"{error} The source holds {listing(files, 6)}. To read only some, set `member` (--member) or a "
                    f"glob. {_TWO_FILES}",
                    error.found,
                ) from None


def _column_name(name: str, wanted: Wanted) -> str | None:
    """The wanted column that a file is: `seq.in` by its name, or `train_labels.txt` by its words but the part."""
    file = PurePosixPath(name)
    spellings = {column_key(own) for own in (file.name, file.stem, without_part(file.stem))}
    return next((column for column in wanted.names if column_key(column) in spellings), None)


def _parallel_files(files: dict[str, Stream], wanted: Wanted) -> dict[str, Stream]:
    """The files that are named like the wanted columns, if the label and each text has one."""
    named = {name: column for name in list(files)[:1000] if (column := _column_name(name, wanted))}
    is_whole = wanted.labels and {*wanted.texts, *wanted.labels} <= set(named.values())
    return {name: files[name] for name in named} if is_whole else {}


def _read_parallel(source: Source, files: dict[str, Stream], wanted: Wanted) -> Iterator[Table]:
    parts, sets = parts_named(source.name, files), dict[tuple[str, Part | None], list[str]]()
    for name in files:
        sets.setdefault((dirname(name), part_named(name)), []).append(name)
    for names in sets.values():
        columns = [_column_name(name, wanted) or "" for name in names]
        if (places := find_columns(source.name, columns, wanted)) is None:
            raise InputError(
                f"{files[names[0]].name}: each of {listing(wanted.names)} needs a file beside it. Add it."
            )
        yield from read_in_parallel([files[name] for name in names], places, parts.get(names[0]))
