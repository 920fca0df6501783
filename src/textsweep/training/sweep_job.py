"""Solves one sweep of a data set, and describes its best point."""

from dataclasses import asdict, replace

import pandas as pd

from textsweep.errors import InputError
from textsweep.files.atomic import write_json
from textsweep.files.folder import Folder
from textsweep.files.tables import write_frame
from textsweep.learners.memory import check_memory, read_shapes
from textsweep.learners.work import Size, narrowed
from textsweep.model.linear import Pass
from textsweep.model.model import Model, load
from textsweep.settings.data import BASELINE, Judging, Reading, sweep_folder
from textsweep.settings.features import FeatureSet
from textsweep.settings.learners import Sweep
from textsweep.settings.spelling import spelled
from textsweep.splitting.folder import SplitFolder
from textsweep.tasks.task import task_named
from textsweep.training.corpus import Corpus
from textsweep.training.model_folder import ModelFolder
from textsweep.training.ranking import Entry, chooser
from textsweep.training.recipe import Recipe
from textsweep.training.search import Searcher


def open_corpus(
    results: Folder, split: SplitFolder, features: dict[str, FeatureSet], seed: int, start_from: str | None
) -> tuple[Corpus, Model | None]:
    """The corpus, and the model to go on from, whose classes it then has too."""
    corpus = Corpus.open(results, split, features, seed)
    if not start_from:
        return corpus, None
    start = load(start_from)
    if task_named(start.head.task) is not corpus.task:
        raise InputError(
            f"{start_from}: of the model and the data, one has several labels a row. Start afresh."
        )
    return replace(
        corpus, targets=corpus.targets.renumbered(corpus.classes.extended(start.head.classes))
    ), start


def solve_sweep(
    results: Folder,
    name: str,
    sweep: Sweep,
    features: dict[str, FeatureSet],
    judging: Judging,
    seed: int,
    reading: Reading,
) -> None:
    sweep = narrowed(sweep, Size.read(results / "split/size.json"))
    check_memory(name, sweep, read_shapes(results, sweep))
    split = SplitFolder.open(results.subfolder("split"))
    corpus, start = open_corpus(results, split, features, seed, sweep.start_from)
    searcher = Searcher(corpus, split.folds, judging.select_by, start.scorer if start else None)
    found = searcher.search(name, sweep, split.reported)
    assert found.scorer
    best, recipe = found.best, Recipe(corpus, found.best.members, chooser(found.best.outcomes).head, start)

    own = ModelFolder(results.subfolder(sweep_folder(name)), split)
    profile = chooser(best.outcomes).profile(split.held_out_units)
    recipe.model(found.scorer, split.mask("train"), reading, profile).save(own.folder / "model.npz")
    write_json(own.folder / "metrics.json", own.metrics(best, best.entry.converged, judging.beta))
    write_json(own.folder / "points.json", list(map(asdict, found.entries)))
    write_frame(own.folder / "scores.tsv", _scores_table(found.entries))
    own.write_candidate(best, "best")
    own.write_candidate(found.surest, "surest")
    own.write_confusion(best)
    own.write_weights(found.scorer)
    if sweep.method.online:
        write_frame(own.folder / "passes.tsv", _passes_table(found.scorer.linear.passes))
    if name == BASELINE:  # it stands beside the winner, and so is refitted like the winner
        own.write_predictions(best)
        tested = split.mask("test")
        write_json(
            own.folder / "refitted.json", recipe.fit(~tested).outcome(tested).summary(split.unit[tested])
        )


def _scores_table(entries: list[Entry]) -> pd.DataFrame:
    points = pd.DataFrame(
        [{name: spelled(value) for name, value in entry.point.items()} for entry in entries]
    )
    figures = pd.DataFrame([entry.figures | {"converged": spelled(entry.converged)} for entry in entries])
    return points.join(figures, how="right")


def _passes_table(passes: tuple[Pass, ...]) -> pd.DataFrame:
    table = pd.DataFrame(list(passes), columns=Pass._fields)
    table.insert(0, "pass", table.index + 1)
    table.insert(2, "accuracy", 1 - table["errors"] / table["rows"])
    return table
