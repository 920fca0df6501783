"""The one reader: any source, be it a file, a folder, an archive, a glob or a list, to tables of its wanted columns."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from textsweep.errors import InputError, listing
from textsweep.reading.archives import is_container, members
from textsweep.reading.columns import Table, Wanted
from textsweep.reading.folders import read_folder
from textsweep.reading.formats import read_file
from textsweep.reading.streams import Opener, Stream
from textsweep.settings.data import Source


def read_source(source: Source, wanted: Wanted) -> Iterator[Table]:
    with open_source(source, wanted) as (root, files):
        if list(files) == [""]:
            yield from read_file(Stream(root, files[""], source.encoding), source, wanted)
        else:
            streams = {
                name: Stream(f"{root}/{name}", opener, source.encoding) for name, opener in files.items()
            }
            yield from read_folder(replace(source, path=root), streams, wanted)


@contextmanager
def open_source(source: Source, wanted: Wanted) -> Iterator[tuple[str, dict[str, Opener]]]:
    """A name for messages, and the files under it. A single file is that name, and has none of its own."""
    paths = source.locations()
    for path in paths:
        if not (path.is_file() or path.is_dir()):
            problem = (
                "is no regular file. Save it first" if path.exists() else "does not exist. Check the path"
            )
            raise InputError(f"{path if len(paths) > 1 else source.name} {problem}.")
    is_one = len(paths) == 1 and isinstance(source.path, str) and paths[0].name in source.path
    root = Path(os.path.commonpath([path.absolute() for path in paths]))
    title = source.name if is_one else os.path.relpath(root)
    with ExitStack() as stack, _blaming(source.name):
        files: dict[str, Opener] = {}
        for path in paths:
            inside = stack.enter_context(members(path, wanted.skipped)) if is_container(path) else None
            prefix = path.absolute().relative_to(root).parts
            if inside is None:
                files["/".join(prefix)] = partial(path.open, "rb")
            else:
                files |= {"/".join([*prefix, name]): opener for name, opener in inside.items()}
        yield title, _member(source, files) if source.member else files


def _member(source: Source, files: dict[str, Opener]) -> dict[str, Opener]:
    """The file that `member` names, or those in the folder that it names."""
    if list(files) == [""]:
        raise InputError(
            f"{source.name} is no archive, so it has no member {source.member!r}. Remove `member`."
        )
    member = (source.member or "").strip("/")
    named = [name for name in files if name == member] or [
        name for name in files if name.endswith(f"/{member}")
    ]
    chosen = named if len(named) == 1 else [name for name in files if f"/{member}/" in f"/{name}"]
    if not chosen:
        raise InputError(
            f"{source.name}: it has no one member {member!r}. Set `member` (--member) to one of {listing(files)}."
        )
    return {name: files[name] for name in chosen}


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    """Each archive, compression and table library has errors of its own for a damaged file."""
    try:
        yield
    except InputError, MemoryError:
        raise
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0] or type(error).__name__
        raise InputError(
            f"{name}: it cannot be read ({cause}). Check that it is whole, and that its ending names its format."
        ) from error
