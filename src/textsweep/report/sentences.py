"""What the page and the summary both say of the model and its making, where there is something to say."""

from textsweep.files.atomic import read_json
from textsweep.learners.work import Size, cuts_sentence
from textsweep.report.names import percent_within, threshold_digits
from textsweep.report.results import Results
from textsweep.settings.data import SELECTED


def cut_sweeps(results: Results) -> str | None:
    return cuts_sentence(results.dataset.sweeps, Size.read(results.folder / "split/size.json"))


def lighter_winner(results: Results) -> str | None:
    if spared := read_json(results.folder / f"{SELECTED}/spared.json"):
        needs = " and ".join(spared)
        return (
            f"A candidate that needs {needs} leads on held-out rows, but within noise, so a lighter one won."
        )
    return None


def without_copies(results: Results) -> str | None:
    """Stands beside the headline, where test rows have a close copy among the learned ones."""
    copies = results.metrics["close_copies"]
    if not copies["rows"]:
        return None
    if not (others := copies["other_rows"]):
        return "Every test row has a close copy in train or valid, which can flatter the score."
    return (
        f"{copies['rows']:,} of {len(results.test):,} test rows have a close copy in train or valid. "
        f"On the others, {results.headline_name} is {results.with_interval(others)}."
    )


def none_of_these(results: Results) -> str | None:
    if not (figures := results.metrics.get("none_label")):
        return None
    test, label = figures["test"], results.quoted(figures["label"])
    found = (
        []
        if test["in_scope_accuracy"] is None
        else [f"is right on {test['in_scope_accuracy']:.1%} of the texts in scope"]
    )
    if test["recall"] is not None:
        found.append(f"answers {label} on {test['recall']:.1%} of the {test['none_rows']:,} outside it")
    return f"The model {', and '.join(found)}. Its rejection was tuned on {figures['tuned_on']}."


def operating_point(results: Results) -> str | None:
    point, target = results.metrics.get("operating_point"), results.dataset.operating_point
    if not (point and target):
        return None
    reached = (
        f"{name} {percent_within(value, point['test_intervals'][name])}"
        for name, value in point["test"].items()
    )
    assurance = "which the held-out rows assure"
    if not point["is_assured"]:
        needed = (
            f"about {point['rows_needed']:,} would" if point["rows_needed"] else "no number of them would"
        )
        assurance = (
            f"but the held-out rows assure only {point['assured']:.1%}, and {needed} assure the target"
        )
    return (
        f"For {target}, the model's threshold is {threshold_digits(point['threshold'])}, {assurance}. "
        f"On test it gives {' and '.join(reached)}."
    )


def capped_size(results: Results) -> str | None:
    cost, cap = results.metrics["size"]["held_out_cost"], results.dataset.max_model_mb
    if cost is None:
        return None
    change = f"{results.headline_name} on held-out rows by {-100 * cost:+.1f} points"
    return f"To fit into {cap:g} MB, the model's weights were rounded more coarsely, which changed {change}."
