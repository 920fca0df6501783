"""A job's log: whatever the job and its libraries print, and a last line that says how it went."""

import re
import resource
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    peak_mb: int


def success_line(seconds: float) -> str:
    return f"\nfinished in {seconds:.2f} s, with at most {_peak_bytes() / 1e6:.0f} MB"


def failure_line(cause: str) -> str:
    return f"\nfailed: {cause}"


def _peak_bytes() -> int:
    """On Linux, `getrusage` would count the memory of the Snakemake that started this process."""
    if found := re.search(r"VmHWM:\s*(\d+) kB", _text(Path("/proc/self/status"))):
        return 1024 * int(found[1])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _text(file: Path) -> str:
    return file.read_text("utf-8", "replace") if file.exists() else ""


def cost(log: Path) -> Cost | None:
    found = re.search(r"\nfinished in (\S+) s, with at most (\d+) MB\n\Z", _text(log))
    return found and Cost(float(found[1]), int(found[2]))


def failure(log: Path) -> str:
    """Why a job that did not finish failed."""
    _, found, cause = _text(log).rpartition("\nfailed: ")
    return (
        cause.strip()
        if found
        else "The job was interrupted, or ran out of memory or disk space. Run again to finish."
    )


def costs(folder: Path) -> dict[str, Cost]:
    """Of each finished job, by the name of its log."""
    return {log.stem: own for log in sorted(folder.glob("*.log")) if (own := cost(log))}
