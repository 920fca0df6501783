"""Threads and memory for a job. Snakemake asks again once the job's inputs exist."""

import sys
from collections.abc import Iterable
from pathlib import Path

from textsweep.files.folder import Folder
from textsweep.learners.memory import IDLE_MB, needed_mb, read_shapes
from textsweep.learners.work import Size, left_out
from textsweep.project.plan import Plan
from textsweep.settings.features import Bow, Embedding

_BYTES_PER_THREAD = 2 * 10**6
_MOST_THREADS = 4
_TUNING_MB = 3000  # for MiniLM


def is_one_machine(nodes: int | None) -> bool:
    """Snakemake limits its nodes only on a cluster."""
    return nodes in (None, sys.maxsize)


def _size(paths: Iterable[str | Path]) -> int:
    return sum(Path(path).stat().st_size for path in paths if Path(path).is_file())


def _text_bytes(plan: Plan) -> int:
    return _size([f"{plan.folder}/corpus/texts.txt"])


def threads(plan: Plan, features: str | None = None) -> int:
    """A small job is mostly imports, which one thread does as fast as four."""
    settings = plan.dataset.features.get(features or "")
    if isinstance(settings, Bow | Embedding):
        return 1 if isinstance(settings, Bow) else _MOST_THREADS
    return min(_MOST_THREADS, 1 + _text_bytes(plan) // _BYTES_PER_THREAD)


def training_threads(plan: Plan, *names: str) -> int:
    """For the named sweeps, or else for whichever wins."""
    return _MOST_THREADS if _tunes(plan, names) else threads(plan)


def _tunes(plan: Plan, names: Iterable[str]) -> bool:
    return any(plan.dataset.sweeps[name].method.tunes for name in names or plan.dataset.sweeps)


def reading_mb(plan: Plan) -> int:
    """Text streams, so this is for the few numbers kept per row. A spreadsheet or a JSON document is held whole."""
    sources = plan.source_paths
    sheets = [
        path for path in sources if Path(path).suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods", ".json")
    ]
    return IDLE_MB + (2 * _size(sources) + 20 * _size(sheets)) // 10**6


def streaming_mb(plan: Plan, features: str | None = None) -> int:
    """Scores, numbers per row and vocabularies all grow with the text."""
    transformer = 1000 * isinstance(plan.dataset.features.get(features or ""), Embedding)
    return IDLE_MB + 200 + transformer + 8 * _text_bytes(plan) // 10**6


def training_mb(plan: Plan, *names: str) -> int:
    """For the named sweeps, or else for whichever wins."""
    try:
        unfit = left_out(plan.dataset.sweeps, Size.read(Path(plan.folder, "split/size.json")))
        sweeps = [plan.dataset.sweeps[name] for name in names or plan.dataset.sweeps.keys() - unfit]
        most = max(needed_mb(sweep, read_shapes(Folder(Path(plan.folder)), sweep)) for sweep in sweeps)
    except FileNotFoundError:
        return IDLE_MB
    return max(most if names else most * 3 // 2, streaming_mb(plan)) + _TUNING_MB * _tunes(plan, names)
