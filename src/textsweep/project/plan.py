"""A data set's jobs, each as one string that changes whenever its result could.

The string holds the job's own settings, and a digest of the code, of the files that it reads from outside
results/, and of the jobs before it. Snakemake reruns a job when its string changes.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from textsweep.project.code import code_digest
from textsweep.reading.checksum import fingerprint
from textsweep.settings.data import Dataset, Source
from textsweep.settings.features import Bow, Embedding, FeatureSet
from textsweep.settings.types import to_json

RESULTS = "results"
STEPS = ["tokenize", "fit", "transform"]


def _digest(value: Any) -> str:
    return hashlib.sha256(to_json(value).encode()).hexdigest()[:16]


_fingerprint = cache(fingerprint)


@dataclass(frozen=True)
class Plan:
    name: str
    dataset: Dataset
    neighbours: frozenset[str]  # all data sets of the config

    @property
    def folder(self) -> str:
        return f"{RESULTS}/{self.name}"

    @cached_property
    def download_path(self) -> str | None:
        """Where the source goes, if it is not at its path. Another address or checksum is another file."""
        source = next(iter(self.dataset.sources.values()))
        if not self.dataset.url or source.locations()[0].exists():
            return None
        return f"{self.folder}/download/{_digest([self.dataset.url, self.dataset.sha256])}/{Path(source.path).name}"

    @property
    def needs_network(self) -> bool:
        return self.download_path is not None and not Path(self.download_path).exists()

    @cached_property
    def sources(self) -> dict[str, Source]:
        return {
            part: replace(source, path=self.download_path or source.path)
            for part, source in self.dataset.sources.items()
        }

    def made_here(self, paths: Iterable[str | None]) -> list[str]:
        """Those that the workflow writes itself, and which must therefore come first."""
        results = Path(RESULTS).resolve()
        inside = (
            Path(path).resolve() for path in paths if path and Path(path).resolve().is_relative_to(results)
        )
        named = (path.relative_to(results) for path in inside)
        return sorted({f"{RESULTS}/{path}" for path in named if set(path.parts[:1]) & self.neighbours})

    def _watch(self, path: str | None) -> str | None:
        """A user's file is no input of Snakemake's, which would miss an older copy and a change inside a folder."""
        if path is None or self.made_here([path]):
            return path
        try:
            return _fingerprint(Source(path=path).locations()[0])
        except ValueError as error:  # the job that reads it says so
            return str(error)

    def _job(self, stage: str, after: list[Any], **settings: Any) -> str:
        return to_json(
            {
                "stage": stage,
                "folder": self.folder,
                "settings": settings,
                "after": _digest([code_digest(), after]),
            }
        )

    def download(self) -> str:
        settings = {"url": self.dataset.url, "sha256": self.dataset.sha256, "target": self.download_path}
        return to_json({"stage": "download", "folder": self.folder, "settings": settings})

    def read(self) -> str:
        states = [self._watch(source.path) for source in self.sources.values()]
        return self._job("read", states, sources=self.sources, columns=self.dataset.columns)

    @property
    def starts(self) -> list[str]:
        return sorted({sweep.start_from for sweep in self.dataset.sweeps.values() if sweep.start_from})

    def split(self) -> str:
        own, after = self.dataset, [self.read(), *map(self._watch, self.starts)]
        return self._job(
            "split",
            after,
            split=own.split,
            seed=own.seed,
            starts=self.starts,
        )

    def features(self, name: str, step: str = "transform") -> str:
        """The job that ends in `step`. For `bow` each step is a job, and tokens outlive a change of vocabulary."""
        settings: FeatureSet = self.dataset.features[name]
        if not isinstance(settings, Bow):
            folder = (
                settings.model
                if isinstance(settings, Embedding) and Path(settings.model).expanduser().is_dir()
                else None
            )
            return self._job(
                "features", [self.split(), self._watch(folder)], name=name, settings=settings, steps=STEPS
            )
        if step == "tokenize":
            return self._job(
                "features", [self.split()], name=name, settings=Bow(language=settings.language), steps=[step]
            )
        before = self.features(name, STEPS[STEPS.index(step) - 1])
        return self._job("features", [before], name=name, settings=settings, steps=[step])

    @property
    def _reading(self) -> dict[str, Any]:
        columns = self.dataset.columns
        return {
            "text": columns.text,
            "label": columns.label,
            "columns": next(iter(self.sources.values())).columns,
        }

    def sweep(self, name: str) -> str:
        own, sweep = self.dataset, self.dataset.sweeps[name]
        after = [*map(self.features, sweep.features), self._watch(sweep.start_from)]
        features = {name: own.features[name] for name in sweep.features}
        return self._job(
            "sweep",
            after,
            name=name,
            sweep=sweep,
            features=features,
            judging=own.judging,
            seed=own.seed,
            reading=self._reading,
        )

    @cached_property
    def _selection(self) -> str:
        own = self.dataset
        return self._job(
            "select",
            list(map(self.sweep, own.sweeps)),
            sweeps=own.sweeps,
            select_by=own.judging.select_by,
            blend=own.blend,
        )

    def select(self) -> str:
        return self._selection

    def _with_winner(self, stage: str, **settings: Any) -> str:
        own = self.dataset
        return self._job(
            stage, [self.select()], features=own.features, sweeps=own.sweeps, seed=own.seed, **settings
        )

    def refit(self) -> str:
        return self._with_winner(
            "refit", judging=self.dataset.judging, target=self.dataset.operating_point, reading=self._reading
        )

    def study(self) -> str:
        return self._with_winner("study")

    def plot(self, model: str) -> str:
        before = self.refit() if model == "selected" else self.sweep(model)
        return self._job("plot", [before], model=model, names=self.dataset.names)

    def predict(self) -> str | None:
        if not (source := self.dataset.predict):
            return None
        return self._job(
            "predict",
            [self.refit(), self._watch(source.path)],
            source=source,
            id_column=self.dataset.columns.id,
        )

    def report(self) -> str:
        own = self.dataset
        logs = ["read", "split", "select", "refit", "study", "plot.baseline", "plot.selected", "report"]
        logs += [f"sweep.{name}" for name in own.sweeps] + ["predict"] * bool(own.predict)
        for name, settings in own.features.items():
            logs += [
                f"{step}.{name}"
                for step in (["tokenize", "vocab"] * isinstance(settings, Bow)) + ["features"]
            ]
        return self._job("report", [self.refit(), self.predict()], dataset=own, logs=logs)
