"""A folder of results, of which a job sees only the files that its rule names."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Folder:
    path: Path
    declared: frozenset[Path] | None = None  # None allows every file

    def __contains__(self, name: str) -> bool:
        return self.declared is None or self.path / name in self.declared

    def __truediv__(self, name: str) -> Path:
        """A file's path. To use one that the rule does not name would hide it from Snakemake, and let it go stale."""
        if name not in self:
            raise LookupError(f"{self.path / name} is used by the job, but its rule does not name it")
        return self.path / name

    def subfolder(self, name: str) -> Folder:
        return Folder(self.path / name, self.declared)
