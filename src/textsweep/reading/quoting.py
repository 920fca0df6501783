"""Checks the quoting of delimited text. pyarrow and `csv` would let a stray quote swallow rows in silence."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from textsweep import limits
from textsweep.errors import InputError
from textsweep.reading.columns import Table
from textsweep.reading.streams import Chunk, last_line_end


class QuoteError(InputError):
    def __init__(self, place: str, swallows_rows: bool = False) -> None:
        self.place, self.swallows_rows = place, swallows_rows
        super().__init__(
            f"{place}: a quote opens a cell and is not closed where the cell ends. Close it, and double any "
            "quote inside a quoted cell. If the file uses no quoting, set `quote: none` (--quote none)."
        )


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quote: str | None
    spaced: bool = False  # a space follows each delimiter
    backslash: bool = False  # escapes a quote

    def _compile(self, pattern: str) -> re.Pattern[bytes]:
        """In a pattern, D is the delimiter, Q the quote, START the start of a cell and BODY a quoted cell's text."""
        pieces = {
            "START": r"(?:(?<![^D\r\n])|(?<=D ))" if self.spaced else r"(?<![^D\r\n])",
            "BODY": r"(?>[^Q\\]*+(?:(?:\\.|QQ)[^Q\\]*+)*)" if self.backslash else r"(?>[^Q]*+(?:QQ[^Q]*+)*)",
        }
        marks = {"D": re.escape(self.delimiter), "Q": re.escape(self.quote or "")}
        pattern = re.sub("START|BODY", lambda name: pieces[name[0]], pattern)
        return re.compile(re.sub("[DQ]", lambda name: marks[name[0]], pattern).encode(), re.DOTALL)

    @cached_property
    def _well_quoted(self) -> re.Pattern[bytes]:
        return self._compile(r"(?:[^Q]*+(?:(?!START)Q|QBODYQ *+(?![^D\r\n])))*[^Q]*+")

    @cached_property
    def _open_cell(self) -> re.Pattern[bytes]:
        return self._compile("QBODY")

    def proves_quoting(self, chunk: Chunk) -> bool:
        """Whether a quoted cell holds a quote or a delimiter, as only a writer that quotes would put there."""
        return bool(self._compile(r"STARTQ[^QD]*+(?:QQ|D|(?<=\\)Q)").search(chunk.data))

    def well_quoted_length(self, chunk: Chunk, is_last: bool) -> tuple[int, bool]:
        """How far the chunk is whole rows, and True. Or where a quote is at fault, and False."""
        data = chunk.data
        end = len(data) if is_last else last_line_end(data, len(data))
        while (stuck := self._well_quoted.match(data, 0, end).end()) < end:  # type: ignore[union-attr]
            cell_end = self._open_cell.match(data, stuck, end).end()  # type: ignore[union-attr]
            if is_last or cell_end < end or end - stuck > 4 * limits.TEXT_CHARS:
                return stuck, False
            end = last_line_end(data, stuck)  # the cell goes on in the next chunk
        return end, True

    def escaped(self, data: bytes) -> bytes:
        r"""Doubles the backslashes that escape nothing, such as those of C:\temp, so that a parser keeps them."""
        if not self.backslash or b"\\" not in self._compile(r"\\[\\Q]").sub(b"", data):
            return data
        return self._compile(r"\\\\(?=Q)|\\Q|\\").sub(lambda found: found[0] * (3 - len(found[0])), data)


def check_swallowed_rows(table: Table, delimiter: str) -> None:
    """Two stray quotes can make one valid cell of all that lies between. Each line of such a row is a whole row."""
    has_breaks = any(mark in column.buffers()[2].to_pybytes() for column in table.columns for mark in b"\n\r")
    if len(table.columns) == 1 or not has_breaks:
        return
    joined = pc.binary_join_element_wise(*table.columns, delimiter)
    cell = rf"[^{re.escape(delimiter)}\r\n]*"
    line = re.escape(delimiter).join([cell] * len(table.columns))
    suspects = np.flatnonzero(pc.match_substring_regex(joined, rf"^{line}([\r\n]+{line})+$"))
    # Texts hold commas and line breaks all the time, but hardly a label or a number beside each break.
    rows_with_breaks = len(joined.filter(pc.match_substring_regex(joined, r"[\r\n]")))
    only_suspects_break = delimiter == "\t" and len(suspects) == rows_with_breaks
    known = [set(column.unique().to_pylist()) - {""} for column in table.columns if len(suspects)]
    for row in suspects.tolist():
        lines = (piece.split(delimiter) for piece in re.split("[\r\n]+", joined[row].as_py()))
        if only_suspects_break or any(
            all(cell in values or cell.isdigit() for cell in cells)
            for values, cells in zip(known, zip(*lines, strict=True), strict=True)
        ):
            raise QuoteError(table.place(row), swallows_rows=True)
