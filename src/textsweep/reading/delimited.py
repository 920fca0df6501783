"""CSV and its kin. pyarrow parses each chunk strictly; where that fails, `csv` finds the row to mend or name."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import mode

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from textsweep import limits
from textsweep.compute.parallel import map_ordered
from textsweep.errors import InputError
from textsweep.reading.columns import MissingColumnError, Table, Wanted, missing_column
from textsweep.reading.header import Header, count_title, find_header, likely_header, wanted_rows
from textsweep.reading.quoting import Dialect, QuoteError, check_swallowed_rows
from textsweep.reading.streams import Chunk, Stream, decode
from textsweep.settings.data import Form

DELIMITERS = {".csv": ",;\t|", ".tsv": "\t,;|", ".tab": "\t,;|"}  # the likeliest first


def read_delimited(stream: Stream, form: Form, wanted: Wanted) -> Iterator[Table]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
    delimiter, head, header = _find_layout(stream, form, wanted)
    count_title(stream.name, head, header, wanted)
    is_spaced = not form.columns and f"{delimiter} " in stream.head[header.skip - 1]
    dialect = Dialect(delimiter, None if form.quote == "none" else form.quote or '"', is_spaced)
    usual_width = mode([len(row) for row in head[header.skip :] if row] or [0])
    file = _File(stream, header, dialect, max(header.width, usual_width))
    if not form.quote and (fault := file.quoting_fault()):
        file = replace(file, dialect=replace(dialect, quote=None), refuted_by=fault)
    return map_ordered(lambda chunk: wanted_rows(file.parse(*chunk), header), file.chunks())


def _find_layout(stream: Stream, form: Form, wanted: Wanted) -> tuple[str, list[list[str]], Header]:
    """The delimiter under which the header has the wanted columns, or the rows as many cells as `columns`."""
    quote, heads = form.quote if form.quote and form.quote != "none" else '"', {}
    lines = [line[:100_000] for line in stream.head]
    if len(wanted.names) == 1 and stream.suffix not in DELIMITERS and not form.columns:
        lines = lines[:1]  # further down in plain text, the column's name is just a word
    for own in form.delimiter or DELIMITERS.get(stream.suffix, "\t,;|"):
        heads[own] = [
            next(csv.reader([line], delimiter=own, quotechar=quote, skipinitialspace=True)) for line in lines
        ]
    headers = {
        own: found for own in heads if (found := find_header(stream.name, heads[own], wanted, form.columns))
    }
    if not headers:
        likeliest = max(heads.values(), key=_commonest_width_count)
        raise missing_column(stream.name, wanted, likely_header(likeliest, form.columns), headed=True)

    def fit(delimiter: str) -> int:
        width = headers[delimiter].width
        return (
            sum((len(row) == width) + (len(row) >= width) for row in heads[delimiter])
            if form.columns
            else width
        )

    if not fit(best := max(headers, key=fit)):
        raise MissingColumnError(
            f"{stream.name}: `columns` lists {headers[best].width} columns, but no row has that many cells. "
            "Correct it, or set `delimiter`."
        )
    return best, heads[best], headers[best]


def _commonest_width_count(rows: list[list[str]]) -> int:
    """How many rows agree on a number of cells above one. Most do under the true delimiter."""
    return max([0, *Counter(len(row) for row in rows if len(row) > 1).values()])


@dataclass(frozen=True)
class _File:
    stream: Stream
    header: Header
    dialect: Dialect
    usual_width: int  # of a row, with any empty cells at its end
    refuted_by: QuoteError | None = None  # why quotation marks are taken for text

    def chunks(self) -> Iterator[tuple[Chunk, Dialect]]:
        """Whole rows, and how they are quoted: in the standard way, or with backslashes once that is needed."""
        dialects = [self.dialect, replace(self.dialect, backslash=True)]

        def find_end(chunk: Chunk, is_last: bool) -> int:
            faults = []
            for _ in range(len(dialects)):
                position, is_sound = dialects[0].well_quoted_length(chunk, is_last)
                if is_sound:
                    return position
                faults.append(position)
                dialects.reverse()
            raise QuoteError(f"{self.stream.name}, line {chunk.line_at(max(faults))}")

        skip = self.header.skip
        for chunk in (
            self.stream.chunks(find_end, skip) if self.dialect.quote else self.stream.chunks(skip=skip)
        ):
            yield chunk, dialects[0]

    def quoting_fault(self) -> QuoteError | None:
        """Reads on until the file proves or refutes that it is quoted, which its first chunk nearly always does."""
        try:
            for chunk, dialect in self.chunks():
                if b'"' in chunk.data and self.parse(chunk, dialect) and dialect.proves_quoting(chunk):
                    break
        except QuoteError as fault:
            head, delimiter, skip = self.stream.head, self.dialect.delimiter, self.header.skip
            cells = (
                (at, cell) for line in head[skip:] for at, cell in enumerate(line.rstrip().split(delimiter))
            )
            wrapped = Counter(at for at, cell in cells if len(cell) > 1 and cell[0] == cell[-1] == '"')
            always_quoted = (skip and '"' in head[skip - 1]) or max([0, *wrapped.values()]) > max(
                3, 0.8 * len(head)
            )
            if always_quoted or (fault.swallows_rows and delimiter != "\t"):
                raise
            return fault
        return None

    def parse(self, chunk: Chunk, dialect: Dialect) -> Table:
        chunk = chunk._replace(data=dialect.escaped(chunk.data))
        columns = self._parse_strictly(chunk, dialect) or self._parse_and_mend(chunk, dialect)
        table = Table(columns, lambda row: self._split(chunk, dialect)[row][0])
        if dialect.quote:
            check_swallowed_rows(table, dialect.delimiter)
        return table

    def _parse_strictly(self, chunk: Chunk, dialect: Dialect) -> list[pa.StringArray] | None:
        """None unless the chunk is UTF-8, and each row has the usual cells and nothing beyond the last column."""
        names, width = list(map(str, range(self.usual_width))), self.header.width
        try:
            parsing = pyarrow.csv.ParseOptions(
                delimiter=dialect.delimiter,
                quote_char=dialect.quote or False,
                escape_char=dialect.backslash and "\\",
                ignore_empty_lines=width > 1,
            )
            reading = pyarrow.csv.ReadOptions(
                column_names=names, block_size=len(chunk.data) + 1, use_threads=False
            )
            converting = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
            table = pyarrow.csv.read_csv(pa.BufferReader(chunk.data), reading, parsing, converting)
        except ValueError:
            return None
        columns = [column.combine_chunks() for column in table.columns]
        spills = any(pc.max(pc.binary_length(column)).as_py() for column in columns[width:])
        return None if spills or (dialect.spaced and dialect.quote) else columns[:width]

    def _split(self, chunk: Chunk, dialect: Dialect) -> list[tuple[str, list[str]]]:
        """Each row's place and cells."""
        reader = csv.reader(
            io.StringIO(decode(self.stream.name, chunk), newline=""),
            delimiter=dialect.delimiter,
            quotechar=dialect.quote,
            quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
            escapechar="\\" if dialect.backslash else None,
            skipinitialspace=dialect.spaced,
        )
        rows, line = [], chunk.line
        for cells in reader:
            if cells or self.header.width == 1:
                rows.append((f"{self.stream.name}, line {line}", cells))
            line = chunk.line + reader.line_num
        return rows

    def _parse_and_mend(self, chunk: Chunk, dialect: Dialect) -> list[pa.StringArray]:
        """Pads short rows, and joins what spills over from a text in the last column."""
        rows, width, label = self._split(chunk, dialect), self.header.width, self.header.label
        regular = (
            cells for _, cells in rows if width <= len(cells) <= self.usual_width and not any(cells[width:])
        )
        labels = {cells[label] for cells in regular if label is not None}
        for place, cells in rows:
            self._check_quotes(place, cells)
            if self.header.ends_in_text and "".join(cells[width:]).strip():
                cells[width - 1] = dialect.delimiter.join(cells[width - 1 :]).rstrip(dialect.delimiter)
            elif len(cells) > width and not self.header.ends_in_text and self._is_shifted(cells, labels):
                raise InputError(
                    f"{place}: the row has {len(cells)} cells for {width} columns. "
                    f"Put double quotes round a text that holds {dialect.delimiter!r}, or name every column."
                )
        return [
            pa.array([cells[at] if at < len(cells) else "" for _, cells in rows], pa.string())
            for at in range(width)
        ]

    def _check_quotes(self, place: str, cells: list[str]) -> None:
        """Raises at a row whose width only the other reading of its quotes explains."""
        width, delimiter = self.header.width, self.dialect.delimiter
        if (
            self.dialect.quote
            and delimiter == "\t"
            and len(cells) < width == "\t".join(cells).count("\t") + 1
        ):
            raise QuoteError(place, swallows_rows=True)
        if self.refuted_by and len(cells) != width and '"' in "".join(cells):
            has_quoted_surplus = (
                delimiter != "\t" and any(cells[width:]) and any(cell[:1] == '"' for cell in cells)
            )
            if len(cells) < width or (has_quoted_surplus and place != self.refuted_by.place):
                raise self.refuted_by

    def _is_shifted(self, cells: list[str], labels: set[str]) -> bool:
        """Whether an unquoted delimiter has pushed the row's cells to the right."""
        if "".join(cells[len(self.header.cells) :]).strip():
            return True
        if (label := self.header.label) is None:
            return len(cells) > self.usual_width and bool(cells[self.header.width - 1])
        is_strange = cells[label].strip() != "" and cells[label] not in labels
        return is_strange and (
            len(cells) > self.usual_width or bool(labels.intersection(cells[label:]) - {""})
        )
