"""Ranks all points and blends, and names the winner."""

from pathlib import Path

from textsweep.evaluation.folder import ModelFolder, rounded
from textsweep.evaluation.ranking import Entry, described
from textsweep.evaluation.selection import blend_candidates, single
from textsweep.settings.data import sweep_folder
from textsweep.settings.learners import Sweep
from textsweep.splitting.folder import Parts
from textsweep.storage import clear, read_json, write_json
from textsweep.tables import write_records


def run(folder: Path, sweeps: dict[str, Sweep], select_by: str, blend: bool) -> None:
    parts, entries, candidates, blendable = Parts.open(folder / "split"), list[Entry](), [], []
    for name, sweep in sweeps.items():
        own = ModelFolder(folder / sweep_folder(name), parts)
        entries += (points := [Entry(**point) for point in read_json(own.path / "points.json")])
        candidates.append(single(min(points, key=lambda entry: entry.rank), own.outcomes()))
        if blend and not sweep.start_from:  # a model that goes on from another has that one's columns
            blendable.append(single(min(points, key=lambda entry: entry.log_loss), own.outcomes("surest")))
    candidates += (blended := blend_candidates(blendable, select_by))
    entries += [candidate.entry for candidate in blended]
    winner = min(candidates, key=lambda candidate: candidate.entry.rank)

    def row(rank: int, entry: Entry) -> dict[str, object]:
        used = [sweeps[name] for name in ([entry.sweep] if entry.sweep in sweeps else entry.point)]
        return {
            "rank": rank,
            "sweep": entry.sweep,
            "features": " + ".join(sorted({name for sweep in used for name in sweep.features})),
            "learner": " + ".join(sweep.learner for sweep in used),
            "params": described((used[0].params if len(used) == 1 else {}) | entry.point),
        } | {key: rounded(value) for key, value in entry.figures.items()}

    leaderboard = [row(*ranked) for ranked in enumerate(sorted(entries, key=lambda entry: entry.rank), 1)]
    clear(folder / "selected")
    write_records(folder / "leaderboard.tsv", leaderboard)
    write_json(folder / "selected" / "leaderboard.json", leaderboard)
    ModelFolder(folder / "selected", parts).write_outcomes(winner.outcomes)
    choice = {"members": winner.members, "temperature": winner.outcomes["valid"].temperature}
    write_json(folder / "selected" / "choice.json", choice)
