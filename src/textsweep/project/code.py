"""The state of everything that shapes results besides the config and the data."""

import hashlib
from functools import cache
from pathlib import Path

from textsweep.version import versions


@cache
def code_digest() -> str:
    digest, package = hashlib.sha256(repr(versions()).encode()), Path(__file__).parents[1]
    for path in sorted(package.rglob("*")):
        if path.suffix in (".py", ".html", ".css", ".js"):
            digest.update(f"\0{path.relative_to(package)}\0".encode() + path.read_bytes())
    return digest.hexdigest()
