"""Rows that have no label, and the file that holds them between jobs: a line of JSON for each batch."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from textsweep.files.atomic import read_lines


class NewRows(NamedTuple):
    source: str
    numbers: list[int]  # in that source, from 1
    ids: list[str]  # empty where no `id` column is named
    texts: list[str]

    def line(self) -> str:
        return json.dumps(self, ensure_ascii=False) + "\n"


def read_new_rows(path: Path) -> Iterator[NewRows]:
    return (NewRows(*json.loads(line)) for line in read_lines(path))
