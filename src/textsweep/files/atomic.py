"""Files that appear whole or not at all."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

_NUMBERS = re.compile(r"\[\n([\s\d,.e+-]+)\]")


def scratch_path(path: Path) -> Path:
    """The name is fixed, so the next attempt overwrites what a killed one left."""
    return path.with_name(f".{path.name}.part")


@contextmanager
def writing(path: Path, mode: str = "w") -> Iterator[IO[Any]]:
    """Opens a scratch file, which takes the path's place once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = scratch_path(path)
    as_text: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "newline": ""}
    try:
        with partial.open(mode, **as_text) as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with writing(path) as file:
        file.writelines(f"{line}\n" for line in lines)


def read_lines(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8", newline="\n") as file:
        for line in file:
            yield line[:-1]


def as_json(value: Any) -> str:
    """Indented, but with a list of numbers on one line, so that a confusion matrix reads as one."""
    text = json.dumps(value, ensure_ascii=False, indent=1, allow_nan=False)
    return _NUMBERS.sub(lambda found: f"[{' '.join(found[1].split())}]", text)


def write_json(path: Path, value: Any) -> None:
    write_lines(path, [as_json(value)])


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    import numpy as np  # the Snakefile does without it

    with writing(path, "wb") as file:
        np.savez(file, **arrays)


def clear(path: Path) -> None:
    """Removes a file or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
