"""Labels texts: one row out for each row in."""

import codecs
import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any

import numpy as np

from textsweep import limits
from textsweep.cli.source import source
from textsweep.corpus.containers import too_long
from textsweep.corpus.rows import clean_text
from textsweep.corpus.unlabelled import unlabelled_rows
from textsweep.errors import InputError
from textsweep.model.answers import Answers, answer_blocks, answer_rows
from textsweep.model.corpus import text_blocks
from textsweep.model.file import load
from textsweep.model.model import Model
from textsweep.settings.data import Form
from textsweep.storage import writing
from textsweep.tables import inert, write_rows

_FORMATS = {".csv": "csv", ".jsonl": "jsonl", ".json": "jsonl", ".tsv": "tsv", ".txt": "tsv", "": "tsv"}

Answered = Iterable[tuple[list[str], Answers]]


def run(arguments: Namespace) -> None:
    if arguments.top_k < 1:
        raise InputError(f"--top-k must be 1 or more, but it is {arguments.top_k}.")
    if arguments.file == "-":
        arguments.file = None
    if arguments.id and not arguments.file:
        raise InputError("--id names a column of FILE. Name the file too.")
    if arguments.file and " " in arguments.file and not Path(arguments.file).exists():
        raise InputError(
            f"{arguments.file} does not exist. Check the path, or if this is a text, put --text before it."
        )
    model, output = load(arguments.model), arguments.output and Path(arguments.output)
    if output and output.resolve() in [
        Path(name).resolve() for name in (arguments.file, arguments.model) if name
    ]:
        raise InputError(f"{output}: the output would replace the input. Name another file.")
    if output and output.exists() and not output.is_file():
        raise InputError(
            f"{output}: --output takes a regular file. Without it, answers go to standard output."
        )
    if not (form := arguments.format or _FORMATS.get(output.suffix.lower() if output else "")):
        raise InputError(f"{output}: predictions are written as text. End the name in .csv, .tsv or .jsonl.")
    top = min(arguments.top_k, len(model.weights.classes))
    ranks = [
        f"{name}_{rank}".removesuffix("_1") for rank in range(1, top + 1) for name in ("label", "probability")
    ]
    header = [*filter(None, [arguments.id]), *ranks, "note"]
    if len(set(header)) < len(header):
        header[0] = "id"
    with writing(output) if output else nullcontext(sys.stdout) as file:
        table = _Table(file, form, header, headed=bool(arguments.file or output), for_people=bool(output))
        names = np.array([*model.weights.classes, None], object)
        for ids, answers in _answered(model, arguments):
            numbers, chances = answers.ranked(top)
            ranked = [
                values[:, rank].tolist()
                for rank in range(top)
                for values in (names[numbers], chances.round(6))
            ]
            table.write(zip(*[ids] * bool(arguments.id), *ranked, answers.notes, strict=True))
        table.write([])


def _answered(model: Model, arguments: Namespace) -> Answered:
    threshold, reading = model.rule(arguments.threshold), model.about["reading"]
    if arguments.file:
        yield from answer_rows(
            model,
            unlabelled_rows(source(arguments), arguments.text or reading["text"], arguments.id, reading),
            threshold,
        )
        return
    for lines in (
        [arguments.text]
        if arguments.text
        else _arriving(Form(encoding=arguments.encoding).encoding or "utf-8")
    ):
        yield from (
            ([], answers) for answers in answer_blocks(model, text_blocks(map(clean_text, lines)), threshold)
        )


def _arriving(encoding: str) -> Iterator[list[str]]:
    """The lines of standard input that are there, without waiting for more."""
    decoder = codecs.getincrementaldecoder(encoding)()
    count, rest, more = 0, "", True
    while more:
        more = bool(data := sys.stdin.buffer.read1(1 << 21))  # type: ignore[union-attr]
        try:
            *lines, rest = (rest + decoder.decode(data, final=not more)).split("\n")
        except UnicodeError as error:
            line = count + data[: getattr(error, "start", 0)].count(b"\n") + 1
            raise InputError(
                f"standard input, line {line}: these bytes are not {encoding}. Set --encoding."
            ) from None
        lines += [rest] * bool(rest and not more)
        if max(map(len, [rest, *lines[:1]])) > limits.TEXT_CHARS:
            raise too_long(f"standard input, line {count + 1}")
        if lines and not count:
            lines[0] = lines[0].removeprefix("\ufeff")
        count += len(lines)
        yield lines


class _Table:
    """Writes its header with the first rows, so that a file that cannot be read leaves no output."""

    def __init__(self, file: IO[str], form: str, header: list[str], headed: bool, for_people: bool) -> None:
        self.file, self.form, self.header, self.for_people = file, form, header, for_people
        self.pending: list[Any] = [header] * headed

    def write(self, rows: Iterable[tuple[Any, ...]]) -> None:
        if self.form == "jsonl":
            encode = json.JSONEncoder(ensure_ascii=False).encode
            self.file.writelines(encode(dict(zip(self.header, row, strict=True))) + "\n" for row in rows)
        else:
            cells, self.pending = [*self.pending, *rows], []
            write_rows(
                self.file,
                [list(map(inert, row)) for row in cells] if self.for_people else cells,
                "," if self.form == "csv" else "\t",
            )
        self.file.flush()
