"""A job's log ends in a line that says how it went."""

import re
import resource
from pathlib import Path


def _peak_bytes() -> int:
    """On Linux, `getrusage` would count the memory of the Snakemake that started this process."""
    if found := re.search(r"VmHWM:\s*(\d+) kB", _text(Path("/proc/self/status"))):
        return 1024 * int(found[1])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def write_success(log: Path, detail: str, seconds: float) -> None:
    log.write_text(
        f"{detail}\nfinished in {seconds:.2f} s, with at most {_peak_bytes() / 1e6:.0f} MB\n",
        "utf-8",
        "replace",
    )


def write_failure(log: Path, detail: str, cause: str) -> None:
    log.write_text(f"{detail}\nfailed: {cause}\n", "utf-8", "replace")


def _text(log: Path) -> str:
    return log.read_text("utf-8", "replace") if log.exists() else ""


def cause(log: Path) -> str | None:
    _, found, rest = _text(log).rpartition("\nfailed: ")
    return rest.strip() if found else None


def costs(folder: Path) -> dict[str, tuple[float, int]]:
    """Seconds and megabytes of each finished job, in the order in which they ended."""
    logs = sorted(folder.glob("*.log"), key=lambda log: log.stat().st_mtime)
    found = {
        log.stem: re.search(r"\nfinished in (\S+) s, with at most (\d+) MB\n\Z", _text(log)) for log in logs
    }
    return {name: (float(match[1]), int(match[2])) for name, match in found.items() if match}
