"""Ranks all points and blends of a data set, and names the winner."""

import pandas as pd

from textsweep.files.atomic import read_json, write_json
from textsweep.files.folder import Folder
from textsweep.files.tables import write_frame
from textsweep.settings.data import SELECTED, sweep_folder
from textsweep.settings.features import FeatureSet
from textsweep.settings.learners import Sweep
from textsweep.settings.spelling import described, spelled
from textsweep.splitting.folder import SplitFolder
from textsweep.tasks.task import task_named
from textsweep.training.burdens import Weight, burdens_of, heaviest
from textsweep.training.model_folder import ModelFolder
from textsweep.training.ranking import Entry
from textsweep.training.selection import BLEND, Candidate, Selector
from textsweep.training.sizing import Trial, ranked_within
from textsweep.training.winner import recipe_of


def read_entries(results: Folder, sweep: str) -> list[Entry]:
    return [Entry(**point) for point in read_json(results / f"{sweep_folder(sweep)}/points.json")]


def select_winner(
    results: Folder,
    sweeps: dict[str, Sweep],
    features: dict[str, FeatureSet],
    select_by: str,
    blend: bool,
    max_model_mb: float | None,
    seed: int,
) -> None:
    split = SplitFolder.open(results.subfolder("split"))
    sweeps = {name: own for name, own in sweeps.items() if f"{sweep_folder(name)}/points.json" in results}
    folders = {name: ModelFolder(results.subfolder(sweep_folder(name)), split) for name in sweeps}
    entries = [entry for name in sweeps for entry in read_entries(results, name)]
    burdens = {name: burdens_of(name, sweep, features) for name, sweep in sweeps.items()}
    selector = Selector(task_named(split.task), select_by, burdens, split.held_out_units)

    # A model that goes on from another has that one's features, and so joins no blend.
    blendable = [name for name, sweep in sweeps.items() if blend and not sweep.start_from]
    blends = selector.blends({name: folders[name].candidate("surest") for name in blendable})
    leaders: dict[Weight, str] = {}  # the best sweep of each weight
    for entry in sorted(entries, key=lambda entry: entry.rank):
        leaders.setdefault(heaviest(burdens[entry.sweep]), entry.sweep)
    candidates = [folders[name].candidate("best") for name in leaders.values()] + blends
    if max_model_mb:

        def trial(candidate: Candidate) -> Trial:
            return Trial(
                recipe_of(candidate, results, split, features, sweeps, seed), split.folds[0], select_by
            )

        singles = [own.candidate("best") for own in folders.values()]
        candidates = ranked_within(max_model_mb, singles + blends, selector, trial)
    winner, highest = selector.winner(candidates), min(candidates, key=lambda own: own.entry.rank)
    ModelFolder(results.subfolder(SELECTED), split).write_candidate(winner, "winner")
    spared = selector.burdens_of(highest) - selector.burdens_of(winner)
    write_json(results / "selected/spared.json", sorted(burden.name for burden in spared))

    won, entries = (winner.entry.sweep, winner.entry.point), entries + [own.entry for own in blends]
    ranked = sorted(entries, key=lambda own: ((own.sweep, own.point) != won, own.rank))
    table = _leaderboard(ranked, sweeps)
    write_frame(results / "leaderboard.tsv", table)
    write_json(
        results / "selected/leaderboard.json",
        table.astype(object).where(table.notna(), None).to_dict("records"),
    )


def _leaderboard(ranked: list[Entry], sweeps: dict[str, Sweep]) -> pd.DataFrame:
    def recipe(entry: Entry) -> dict[str, str]:
        used = [sweeps[name] for name in (entry.point if entry.sweep == BLEND else [entry.sweep])]
        return {
            "sweep": entry.sweep,
            "features": " + ".join(sorted({name for sweep in used for name in sweep.features})),
            "learner": " + ".join(sweep.learner for sweep in used),
            "params": described(entry.point if entry.sweep == BLEND else used[0].params | entry.point),
        }

    table = pd.DataFrame(
        [{**recipe(own), **own.figures, "converged": spelled(own.converged)} for own in ranked]
    )
    table.insert(0, "rank", table.index + 1)
    return table.round(6)
