"""Labels texts: one row out for each row in."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from pathlib import Path
from select import select
from stat import S_ISREG

from textsweep import limits
from textsweep.cli.source import reading_for, source
from textsweep.compute.startup import doing_without
from textsweep.errors import InputError
from textsweep.files.atomic import writing
from textsweep.files.tables import TableWriter
from textsweep.model.model import Model, load
from textsweep.model.predictions import Chunks, answer_blocks, with_keys
from textsweep.reading.cleaning import clean_text, too_long
from textsweep.reading.streams import as_utf8, cut, decode
from textsweep.settings.data import Form

_FORMATS = {".csv": "csv", ".jsonl": "jsonl", ".json": "jsonl", ".tsv": "tsv", ".txt": "tsv", "": "tsv"}
_STANDARD_INPUT = "standard input"
_BUSY_BYTES, _MOST_BYTES = 1 << 12, 1 << 22


def run(arguments: Namespace) -> None:
    arguments.files = [name for name in arguments.files if name != "-"]
    _check_arguments(arguments)
    with doing_without("scipy"):  # Numba's search for its BLAS, which no kernel uses, is a sixth of the start
        model, output = load(arguments.model), arguments.output and Path(arguments.output)
    _check_output(arguments, output)
    if not (form := arguments.format or _FORMATS.get(output.suffix.lower() if output else "")):
        raise InputError(f"{output}: predictions are written as text. End the name in .csv, .tsv or .jsonl.")
    head, for_people = model.head_at(arguments.threshold), bool(output) and form != "jsonl"

    with writing(output) if output else nullcontext(sys.stdout) as file:
        table, count = TableWriter(file, form, for_people, headed=bool(arguments.files or output)), 0

        def write(ids: list[str], columns: dict[str, list]) -> None:
            numbers = {"row": list(range(count + 1, count + 1 + len(columns["note"])))} if for_people else {}
            table.write_columns(with_keys({arguments.id: ids} if arguments.id else {}, columns | numbers))

        for chunks in _arrivals(model, arguments):
            for ids, scores, columns in answer_blocks(model, head, chunks, arguments.top_k):
                write(ids, columns)
                count += len(scores)
            file.flush()
        if not count:
            write([], head.answers(model.scores([]), arguments.top_k))


def _check_arguments(arguments: Namespace) -> None:
    if arguments.top_k is not None and arguments.top_k < 1:
        raise InputError(f"--top-k must be 1 or more, but it is {arguments.top_k}.")
    if arguments.id and not arguments.files:
        raise InputError("--id names a column of FILE. Name the file too.")
    for name in (
        name for name in arguments.files if " " in name and "*" not in name and not Path(name).exists()
    ):
        raise InputError(
            f"{name} does not exist. Check the path, or if this is a text, put --text before it."
        )


def _check_output(arguments: Namespace, output: Path | None) -> None:
    """Refuses to write into anything that is read, under whichever name or link, or into a folder that is read."""
    if output and output.exists() and not output.is_file():
        raise InputError(
            f"{output}: --output takes a regular file. Without it, answers go to standard output."
        )
    paths = [Path(arguments.model).expanduser(), *(source(arguments).locations() if arguments.files else [])]
    is_read = bool(output) and any(path.resolve() in Path(output or "").resolve().parents for path in paths)
    with suppress(OSError):
        written = output.stat() if output else os.fstat(sys.stdout.fileno())
        read = [path.stat() for path in paths] + ([] if arguments.files or arguments.text else [os.fstat(0)])
        is_read |= S_ISREG(written.st_mode) and any(os.path.samestat(written, own) for own in read)
    if is_read:
        raise InputError(
            f"{output or 'standard output'}: the output would replace the input. Name another file."
        )


def _arrivals(model: Model, arguments: Namespace) -> Iterator[Chunks]:
    """What can be answered without waiting for more."""
    if arguments.files:
        from textsweep.reading.unlabelled import (
            unlabelled_batches,  # brings pyarrow, which a pipe does without
        )

        yield unlabelled_batches(
            source(arguments), reading_for(model.provenance.reading, arguments), arguments.id
        )
        return
    for lines in [arguments.text] if arguments.text else _lines(Form(encoding=arguments.encoding).encoding):
        yield [([], list(map(clean_text, lines)))]


def _arrived() -> bytes:
    """What standard input has now. A pipe holds too little to keep the threads busy, so a full one is read again."""
    pieces = [os.read(0, _MOST_BYTES)]
    while (
        len(pieces[-1]) >= _BUSY_BYTES
        and sum(map(len, pieces)) < _MOST_BYTES
        and select([0], [], [], 0.002)[0]
    ):
        pieces.append(os.read(0, _MOST_BYTES))
    return b"".join(pieces)


def _lines(encoding: str | None) -> Iterator[list[str]]:
    blocks = iter(_arrived, b"")
    for chunk in cut(_STANDARD_INPUT, as_utf8(_STANDARD_INPUT, blocks, encoding)):
        text = decode(_STANDARD_INPUT, chunk)
        end = "\n" if "\n" in text else "\r"
        lines = text.removesuffix(end).split(end)
        if max(map(len, lines)) > limits.TEXT_CHARS:
            raise too_long(f"{_STANDARD_INPUT}, line {chunk.line}")
        yield lines
