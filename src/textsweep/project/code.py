"""The state of everything that shapes a job's results besides the config and the data."""

import hashlib
from functools import cache
from pathlib import Path

from textsweep.settings.shipped import shipped
from textsweep.version import versions

_PACKAGE = Path(__file__).parents[1]
_NEVER_IN_A_JOB = ("cli", "notebook", "project", "shipped")
_REPORT_LIBRARIES = ("jinja2", "matplotlib")


def script_path(script: str) -> Path:
    return shipped(f"workflow/scripts/{script}.py")


@cache
def code_digest(script: str) -> str:
    """Of a script and the library. Only a script that imports `report` depends on it, since no lower package may."""
    source = script_path(script).read_bytes()
    return hashlib.sha256(source + _library_digest(b"textsweep.report" in source)).hexdigest()


@cache
def _library_digest(with_report: bool) -> bytes:
    left_out = _NEVER_IN_A_JOB if with_report else (*_NEVER_IN_A_JOB, "report", *_REPORT_LIBRARIES)
    digest = hashlib.sha256(
        repr({name: own for name, own in versions().items() if name not in left_out}).encode()
    )
    for path in sorted(_PACKAGE.rglob("*")):
        inside = path.relative_to(_PACKAGE)
        if path.suffix in (".py", ".html", ".css", ".js") and inside.parts[0] not in left_out:
            digest.update(f"\0{inside}\0".encode() + path.read_bytes())
    return digest.digest()
