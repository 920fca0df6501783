"""CSV and its kin. The `csv` module parses; this module decides how the file was written."""

import csv
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from textsweep import limits
from textsweep.corpus.containers import Stream, too_long
from textsweep.corpus.header import (
    HEAD_ROWS,
    Header,
    MissingColumnError,
    Record,
    Wanted,
    find_header,
    likely_header,
    missing_column,
    records,
)
from textsweep.errors import InputError
from textsweep.settings.data import Source

Dialect = dict[str, Any]
Rows = Iterator[tuple[int, list[str]]]

SUFFIXES = {".csv": ",;\t|", ".tsv": "\t,;|", ".tab": "\t,;|"}


class _QuoteError(InputError):
    def __init__(self, file: str, line: int) -> None:
        self.line = line
        super().__init__(
            f"{file}, line {line}: a quote opens a cell and is not closed where the cell ends. Close it, "
            "and double any quote inside a quoted cell. If the file uses no quoting, set `quote: none` (--quote none)."
        )


def read_delimited(stream: Stream, source: Source, wanted: Wanted) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.TEXT_CHARS + 1))
    head = list(islice(stream.lines(source.encoding), HEAD_ROWS))
    if any("\0" in line for line in head[:2]) and head[0].count("\0") > len(head[0]) // 4:
        raise stream.undecodable(source.encoding)
    dialect, header = _layout(stream, source, wanted, head)
    table = _Table(stream, source, header, dialect)
    rows = table.plain() if source.quote == "none" else table.quoted({}) if source.quote else table.best(head)
    return records(stream.name, rows, header, dialect["delimiter"])


def _layout(stream: Stream, source: Source, wanted: Wanted, head: list[str]) -> tuple[Dialect, Header]:
    """The delimiter under which the header has the wanted columns, or the rows as many cells as `columns`."""
    quote = source.quote if source.quote and source.quote != "none" else '"'
    tried = []
    for delimiter in source.delimiter or SUFFIXES.get(stream.suffix, "\t,;|"):
        dialect: Dialect = {"delimiter": delimiter, "quotechar": quote}
        rows = [next(csv.reader([line[:100_000]], skipinitialspace=True, **dialect), []) for line in head]
        if len(wanted.names) == 1 and stream.suffix not in SUFFIXES and not source.columns:
            rows = rows[:1]  # further down in plain text, the column's name is just a word
        tried.append((dialect, rows, find_header(stream.name, rows, wanted, source.columns)))

    def fit(attempt: tuple[Dialect, list[list[str]], Header | None]) -> int:
        _, rows, header = attempt
        if header and source.columns:
            return sum(len(row) == header.width for row in rows) + sum(
                len(row) >= header.width for row in rows
            )
        return header.width if header else -1

    dialect, rows, header = max(tried, key=fit)
    if header is None:
        found = max((likely_header(rows, source.columns) for _, rows, _ in tried), key=len)
        raise missing_column(stream.name, wanted, found)
    if source.columns and not any(len(row) >= header.width for row in rows):
        raise MissingColumnError(
            f"{stream.name}: `columns` lists {header.width} columns, but no row has that many cells. "
            "Correct it, or set `delimiter`."
        )
    spaced = dialect["delimiter"] + " " in head[max(header.skip - 1, 0)] and not source.columns
    return dialect | {"skipinitialspace": spaced}, header


class _Table:
    """The rows under the header, read in the ways that quotation marks can be meant."""

    def __init__(self, stream: Stream, source: Source, header: Header, dialect: Dialect) -> None:
        self.stream, self.encoding, self.header, self.dialect = stream, source.encoding, header, dialect
        self.delimiter: str = dialect["delimiter"]

    def lines(self) -> Iterator[str]:
        return islice(self.stream.lines(self.encoding), self.header.skip, None)

    def quoted(self, style: Dialect) -> Rows:
        lines = self.lines()
        if style.get("padded"):
            lines = (line.rstrip() + "\n" for line in lines)
        reader = csv.reader(lines, strict=True, escapechar=style.get("escape"), **self.dialect)
        line = self.header.skip + 1
        try:
            for cells in reader:
                yield line, cells
                line = self.header.skip + reader.line_num + 1
        except csv.Error as error:
            if "field limit" in str(error):
                raise too_long(f"{self.stream.name}, line {line}") from None
            raise _QuoteError(self.stream.name, line) from None

    def plain(self, unless: _QuoteError | None = None) -> Rows:
        """Quotation marks are text. `unless` is raised at a line that only quoting could explain."""
        width, delimiter = self.header.width, self.delimiter
        for number, line in enumerate(self.lines(), self.header.skip + 1):
            cells = line.rstrip("\r\n").split(delimiter)
            if unless and len(cells) != width and '"' in line:
                surplus = delimiter != "\t" and any(cells[width:]) and any(cell[:1] == '"' for cell in cells)
                if len(cells) < width or (surplus and number != unless.line):
                    raise unless
            yield number, cells

    def best(self, head: list[str]) -> Rows:
        """Standard quoting, or quotes escaped by a backslash, if the whole file bears it out. Else none."""
        faults = []
        for style in {}, {"escape": "\\"}, {"padded": True}:
            try:
                swallowed = self._swallowing_line(style)
            except _QuoteError as error:
                faults.append(error)
                continue
            if swallowed is None:
                return self.quoted(style)
            faults = [_QuoteError(self.stream.name, swallowed)]
            if self.delimiter != "\t":
                raise faults[0]
            break
        fault = max(faults, key=lambda fault: fault.line)
        wrapped = Counter(
            at
            for line in head[self.header.skip :]
            for at, cell in enumerate(line.rstrip().split(self.delimiter))
            if len(cell) > 1 and cell[0] == cell[-1] == '"'
        )
        quoted_header = self.header.skip and '"' in head[self.header.skip - 1]
        if quoted_header or max(wrapped.values(), default=0) > max(3, 0.8 * len(head)):
            raise fault
        return self.plain(unless=fault)

    def _swallowing_line(self, style: Dialect) -> int | None:
        """Two stray quotes can make one valid cell of all that lies between. Where does such a cell start?"""
        width, delimiter = self.header.width, self.delimiter
        suspects: list[tuple[int, list[list[str]]]] = []
        breaks_in_texts = False
        for line, cells in self.quoted(style):
            joined = delimiter.join(cells)
            if "\n" in joined or "\r" in joined:
                pieces = [piece.split(delimiter) for piece in joined.replace("\r", "\n").split("\n") if piece]
                if len(pieces) < 2 or any(len(piece) != width for piece in pieces):
                    breaks_in_texts = True
                elif len(suspects) < 1000:
                    suspects.append((line, pieces))
            elif delimiter == "\t" and len(cells) < width == joined.count("\t") + 1:
                return line
        if not suspects or width == 1:
            return None
        if delimiter == "\t" and not breaks_in_texts:
            return suspects[0][0]
        # Texts hold commas and line breaks all the time, but hardly a label or a number beside each break.
        asked = {pair for _, pieces in suspects for piece in pieces for pair in enumerate(piece)}
        known = {
            pair for _, cells in self.quoted(style) for pair in enumerate(cells) if pair in asked and pair[1]
        }
        for line, pieces in suspects:
            if any(all((at, row[at]) in known or row[at].isdigit() for row in pieces) for at in range(width)):
                return line
        return None
