"""Threads and memory for a job. Snakemake asks again once the job's inputs exist."""

import sys
from collections.abc import Iterable
from pathlib import Path

from textsweep.compute.parallel import processor_count
from textsweep.files.folder import Folder
from textsweep.learners.memory import IDLE_MB, needed_mb, read_shapes
from textsweep.learners.work import Size, left_out
from textsweep.project.plan import Plan
from textsweep.settings.features import Embedding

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


def threads(plan: Plan, cores: int | None, features: str | None = None) -> int:
    """For one of the many jobs that can run at once. `cores` are Snakemake's, and None on a cluster.

    Most of such a job is one thread's work, so each processor gets a job. More would only delay the longest.
    """
    if isinstance(plan.dataset.features.get(features or ""), Embedding):
        return _MOST_THREADS
    return _worthwhile_threads(plan, cores // processor_count() if cores else _MOST_THREADS)


def sweep_threads(plan: Plan, cores: int | None, name: str) -> int:
    return _MOST_THREADS if _tunes(plan, [name]) else threads(plan, cores)


def winner_threads(plan: Plan, cores: int | None) -> int:
    """The refit and the study run side by side, with little else."""
    return (
        _MOST_THREADS
        if _tunes(plan, [])
        else _worthwhile_threads(plan, cores // 2 if cores else _MOST_THREADS)
    )


def _worthwhile_threads(plan: Plan, most: int) -> int:
    return max(1, min(most, _MOST_THREADS, 1 + _text_bytes(plan) // _BYTES_PER_THREAD))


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


def selection_mb(plan: Plan) -> int:
    """Under a cap, the leading candidates are fitted again."""
    return training_mb(plan) if plan.dataset.max_model_mb else streaming_mb(plan)
