"""Cells to labelled rows, of which every one is accounted for."""

import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from textsweep import limits
from textsweep.corpus.containers import too_long
from textsweep.corpus.header import MissingColumnError, Record, Wanted, place
from textsweep.corpus.reader import Opened, opened
from textsweep.errors import InputError, listing
from textsweep.reading.classes import clean_label, label_key
from textsweep.settings.data import Columns, Source

_BREAK = re.compile("\r\n|[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")


class Row(NamedTuple):
    text: str
    label: str
    group: str
    order: float
    part: str  # where a folder per class has train/ and test/
    number: int  # in its source, from 1
    id: str


@dataclass
class Accounting:
    read: int = 0
    filtered_out: int = 0
    without_label: int = 0
    without_text: int = 0
    kept: int = 0

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in vars(self).items())


def clean_text(text: str) -> str:
    """One line, in one spelling of its accents. Training and prediction both start from this."""
    if not text.isprintable():
        text = _BREAK.sub(" ", text)
    return unicodedata.normalize("NFC", text).strip()


def joined_text(file: str, record: Record, count: int) -> str:
    at, cells = record
    text = cells[0] if count == 1 else " ".join(filter(None, map(str.strip, cells[:count])))
    if len(text) > limits.TEXT_CHARS:
        raise too_long(place(file, at))
    return clean_text(text)


def labelled_rows(source: Source, columns: Columns, accounting: Accounting) -> Iterator[Row]:
    count = len(columns.text)
    with opened(source) as table:
        extras = {"group": columns.group, "order": columns.order, "part": None if table.file else "split"}
        extras["id"] = columns.id if columns.id and _has_column(table, [*columns.text, columns.id]) else None
        names = [*columns.text, columns.label, *columns.keep, *filter(None, extras.values())]
        group_at, order_at, part_at, id_at = (
            names.index(name, count) if name else 0 for name in extras.values()
        )
        filters = [
            (at, set(map(label_key, values))) for at, values in enumerate(columns.keep.values(), count + 1)
        ]
        passed_over: dict[str, None] = {}
        before = replace(accounting)
        for record in table.read(Wanted(names, count, labelled=True)):
            at, cells = record
            accounting.read += 1
            for column, allowed in filters:
                if label_key(cells[column]) not in allowed:
                    accounting.filtered_out += 1
                    if len(passed_over) < 10:
                        passed_over[cells[column]] = None
                    break
            else:
                if not (label := clean_label(cells[count])):
                    accounting.without_label += 1
                elif not (text := joined_text(table.name, record, count)):
                    accounting.without_text += 1
                elif len(label) > limits.LABEL_CHARS:
                    raise InputError(
                        f"{place(table.name, at)}: a label is longer than the limit of {limits.LABEL_CHARS:,} "
                        f"characters. Is {columns.label!r} the column of labels?"
                    )
                else:
                    accounting.kept += 1
                    order = _moment(cells[order_at], columns, place(table.name, at)) if order_at else 0.0
                    group = label_key(cells[group_at]) if group_at else ""
                    part, name = (clean_text(cells[at]) if at else "" for at in (part_at, id_at))
                    yield Row(text, label, group, order, part, accounting.read - before.read, name)
    if accounting.kept == before.kept:
        own = Accounting(
            *(now - then for now, then in zip(vars(accounting).values(), vars(before).values(), strict=True))
        )
        advice = (
            f"`keep` allows none of its values, such as {listing(passed_over)}" if own.filtered_out else ""
        )
        raise InputError(f"{table.name}: no row is left ({own}). {advice or 'Check `text` and `label`'}.")


def _has_column(table: Opened, names: list[str]) -> bool:
    with suppress(MissingColumnError):
        return next(table.read(Wanted(names, len(names) - 1)), None) is not None
    return False


def _moment(cell: str, columns: Columns, where: str) -> float:
    cell = cell.strip()
    with suppress(ValueError):
        if not columns.date_format and math.isfinite(number := float(cell)):
            return number
    with suppress(ValueError):
        if columns.date_format:
            moment = datetime.strptime(cell, columns.date_format)
        else:
            moment = datetime.fromisoformat(re.sub(r"^(\d{4})/(\d\d)/", r"\1-\2-", cell))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    raise InputError(
        f"{where}: {cell[:60]!r} in {columns.order!r} is no number and no date like "
        f"{columns.date_format or '2024-12-31'}. Mend it, or set `date_format` under `split`, as in '%d/%m/%Y'."
    )
