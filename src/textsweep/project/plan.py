"""The settings of each of a data set's jobs. The rules alone say how jobs depend on each other."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from textsweep.project.code import code_digest
from textsweep.project.orders import digest, write_order
from textsweep.reading.checksum import fingerprint
from textsweep.settings.data import BASELINE, SELECTED, Dataset, Source
from textsweep.settings.extras import require
from textsweep.settings.features import Bow, Embedding, tokens_of

RESULTS = "results"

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
        own, source = self.dataset, next(iter(self.dataset.sources.values()))
        if not own.url or source.locations()[0].exists():
            return None
        return f"{self.folder}/download/{digest([own.url, own.sha256])}/{Path(source.name).name}"

    @property
    def needs_network(self) -> bool:
        return self.download_path is not None and not Path(self.download_path).exists()

    @cached_property
    def sources(self) -> dict[str, Source]:
        return {
            part: replace(own, path=self.download_path or own.path)
            for part, own in self.dataset.sources.items()
        }

    @property
    def source_paths(self) -> list[str]:
        return [path for source in self.sources.values() for path in source.patterns]

    @property
    def starts(self) -> list[str]:
        """The models that sweeps go on from."""
        return sorted({sweep.start_from for sweep in self.dataset.sweeps.values() if sweep.start_from})

    def check_extras(self) -> None:
        """Before any job, so that nobody waits for a run that cannot end."""
        if any(sweep.method.tunes for sweep in self.dataset.sweeps.values()):
            require(f"fine-tuning for {self.name}", "finetune", "torch", "transformers", "onnxscript")
        if any(isinstance(own, Embedding) for own in self.dataset.features.values()):
            require(f"the encoder of {self.name}", "embeddings", "onnxruntime", "onnx", "tokenizers")

    def made_here(self, paths: Iterable[str | None]) -> list[str]:
        """Those that the workflow writes itself, and which are therefore inputs of a rule."""
        results = Path(RESULTS).resolve()
        inside = (own for path in paths if path and (own := Path(path).resolve()).is_relative_to(results))
        named = (path.relative_to(results) for path in inside)
        return sorted({f"{RESULTS}/{path}" for path in named if set(path.parts[:1]) & self.neighbours})

    def order(self, script: str, name: str = "") -> str:
        """Of the job that runs this script, for the feature set, sweep or model of that name."""
        return self.orders[script, name]

    @cached_property
    def download_order(self) -> str:
        settings = {"url": self.dataset.url, "sha256": self.dataset.sha256}
        return write_order({"script": "download_source", "dataset": self.name, "settings": settings})

    @cached_property
    def orders(self) -> dict[tuple[str, str], str]:
        own, orders = self.dataset, {}

        def add(script: str, key: str = "", watched: Iterable[str | None] = (), **settings: object) -> None:
            state = [code_digest(script), *map(self._state_of, watched)]
            orders[script, key] = write_order(
                {"script": script, "dataset": self.name, "settings": settings, "state": state}
            )

        add("read_source", watched=self.source_paths, sources=self.sources, columns=own.columns)
        add(
            "split_rows",
            watched=[*self.starts, *(str(Path(own).with_suffix(".seen.npz")) for own in self.starts)],
            split=own.split,
            seed=own.seed,
            starts=self.starts,
            none_label=own.none_label,
        )
        for name, settings in own.features.items():
            if name != tokens_of(name):  # each sweep fits it for itself
                continue
            if isinstance(settings, Bow):  # its tokens outlive a change of vocabulary
                add("tokenize_texts", name, name=name, settings=Bow(language=settings.language))
                add("build_vocab", name, name=name, settings=settings)
                add("write_counts", name, name=name, settings=settings)
            elif isinstance(settings, Embedding):
                folders = [settings.model] * Path(settings.model).expanduser().is_dir()
                add("embed_texts", name, folders, name=name, settings=settings)
            else:
                add("write_features", name, name=name, settings=settings)
        trained: dict[str, Any] = {"judging": own.judging, "seed": own.seed, "reading": own.reading}
        for name, sweep in own.sweeps.items():
            features = {used: own.features[used] for used in sweep.all_features}
            add("solve_sweep", name, [sweep.start_from], name=name, sweep=sweep, features=features, **trained)
            add("plot_sweep", name, name=name, sweep=sweep)
        add(
            "select_winner",
            sweeps=own.sweeps,
            features=own.features,
            select_by=own.judging.select_by,
            blend=own.blend,
            max_model_mb=own.max_model_mb,
            seed=own.seed,
        )
        add(
            "refit_winner",
            features=own.features,
            sweeps=own.sweeps,
            target=own.operating_point,
            max_model_mb=own.max_model_mb,
            **trained,
        )
        add("study_winner", features=own.features, sweeps=own.sweeps, seed=own.seed)
        for model in BASELINE, SELECTED:
            add("plot_model", model, model=model, names=own.names)
        add("suggest_labels", id_column=own.columns.id)
        add("write_report", dataset=own)
        if source := own.predict:
            add(
                "read_unlabelled",
                watched=source.patterns,
                source=source,
                reading=own.reading,
                id_column=own.columns.id,
            )
            add("label_file", id_column=own.columns.id, names=own.names)
        return orders

    def _state_of(self, path: str | None) -> object:
        """A user's file is no input of Snakemake's, which would miss an older copy and a change inside a folder."""
        if path is None or self.made_here([path]):
            return path
        try:
            locations = Source(path=path).locations()
        except ValueError as error:  # the job that reads it says so
            return str(error)
        return digest([[own.name, _fingerprint(own)] for own in locations])
