"""What might make the model better, and the one step that is likeliest to."""

import math
from collections.abc import Iterator

from textsweep.learners.work import Size
from textsweep.report.names import counted
from textsweep.report.next_effort import next_effort
from textsweep.report.results import Results
from textsweep.settings.data import sweep_folder
from textsweep.settings.spelling import is_numeric, spelled
from textsweep.training.leaderboard import read_entries
from textsweep.training.ranking import chooser

_LEAST_GAIN = 0.005
_LONG_TEXT_BYTES = 600  # on longer texts, a frozen encoder adds little to n-grams
_NEARLY_PERFECT = 0.985
_MANY_CONFLICTS = 0.02  # of the rows


def next_step(results: Results) -> str:
    """Faults come first. Then the cheapest change that the figures speak for."""
    if giveaways := results.study.giveaways:
        return f"If new texts will lack “{giveaways[0].feature[:60]}”, take it out of the text and run again."
    if results.audit.texts_with_several_labels > _MANY_CONFLICTS * results.accounting.kept:
        return (
            "Settle the identical texts that carry different labels. selected/suspect_labels.tsv shows many."
        )
    if results.has_few_rows:
        return f"Label more rows: with {results.accounting.kept:,}, the score is uncertain. {which_rows(results)}"
    if not results.beats_majority and not _labels_help(results):
        return "Check that `text` and `label` name the right columns, and that a person could tell the classes apart."
    if edge := next(grid_edges(results), None):
        return edge
    if results.headline(results.metrics["test"]) >= _NEARLY_PERFECT:
        return "There is little left to gain. Try it on newer rows with `textsweep evaluate`, and put it to work."
    effort, size = next_effort(results), Size.read(results.folder / "split/size.json")
    is_short = size.text_bytes < _LONG_TEXT_BYTES * results.split.mask("train", "valid").sum()
    if effort and is_short and results.dataset.effort == "fast":
        return effort
    if _labels_help(results):
        gain = f"the last doubling of the rows gained {100 * _last_gain(results):.1f} points"
        return f"Label more rows: {gain}. {which_rows(results)}"
    return effort or (
        f"Check the labels of the {counted(results.study.suspect_rows, 'row')} in selected/suspect_labels.tsv."
    )


def which_rows(results: Results) -> str:
    if results.accounting.without_label or results.dataset.predict:
        return "selected/to_label.tsv lists those that would teach it most."
    return "Name a file of unlabelled texts as `predict`, and selected/to_label.tsv lists the most useful."


def _last_gain(results: Results) -> float:
    figures = [figure for _, figure in results.study.learning_curve[-2:]]
    return figures[-1] - figures[0]


def _labels_help(results: Results) -> bool:
    return _last_gain(results) > max(_LEAST_GAIN, 2 / results.metrics["valid"]["rows"])


def more_labels(results: Results) -> str:
    curve = results.study.learning_curve
    if len(curve) < 2:
        return "There are too few rows for a learning curve."
    verdict = "That is too little to say that more labels would help."
    if _labels_help(results):
        verdict = "More labels would probably help."
    change = f"{results.headline_name} on valid changed by {100 * _last_gain(results):+.1f} points"
    if any(member.is_tuned for member in results.winner.members):
        change += ", with the encoder left untuned"
    return f"From {curve[-2][0]:,} to {curve[-1][0]:,} training rows, {change}. {verdict}"


def grid_edges(results: Results) -> Iterator[str]:
    """Only where one more step, if it gained as much as the last, would beat the winner by more than noise."""
    to_beat = results.winner.entry.rank[0] - _noise(results)
    for sweep, settings in results.dataset.sweeps.items():
        if f"{sweep_folder(sweep)}/points.json" not in results.folder:
            continue
        entries = read_entries(results.folder, sweep)
        best = min(entries, key=lambda entry: entry.rank)
        for name, grid in settings.grid.items():
            values = [value for value in grid if any(entry.point[name] == value for entry in entries)]
            if len(values) < 2 or not is_numeric(values) or name == "tol":
                continue
            ordered = sorted(values)
            for way, edge, inner in ("lower", *ordered[:2]), ("higher", *ordered[:-3:-1]):
                beside = next(entry for entry in entries if entry.point == best.point | {name: inner})
                is_least = way == "lower" and isinstance(edge, int) and edge <= 1  # as of `passes`
                if best.point[name] == edge and 2 * best.rank[0] - beside.rank[0] < to_beat and not is_least:
                    still = f"it is still improving at {spelled(edge)}, where its grid ends"
                    yield f"Try {way} values of {name} in {sweep}: {still}."


def _noise(results: Results) -> float:
    """About one standard error of the figure that chose the winner."""
    held_out, figure = chooser(results.winner.outcomes), results.winner.entry.rank[0]
    if results.metrics["select_by"] == "log_loss":
        return float(held_out.row_losses.std()) / math.sqrt(len(held_out))
    return max(_LEAST_GAIN, math.sqrt(abs(figure * (1 + figure)) / len(held_out)))
