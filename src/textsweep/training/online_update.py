"""Lets an online learner's model go on from new rows."""

from textsweep.errors import InputError
from textsweep.model.file import Contents
from textsweep.reading.targets import Targets
from textsweep.settings.data import Part
from textsweep.settings.learners import LEARNERS, Sweep
from textsweep.tasks.task import task_named
from textsweep.training.corpus import Corpus, FittedFeatures
from textsweep.training.fitting import fit_points


def learn_more(model: Contents, texts: list[str], labels: list[list[str]], passes: int | None) -> None:
    member, *others = model.provenance.members
    if others or not (member.learner in LEARNERS and LEARNERS[member.learner].online):
        raise InputError(
            f"Only an online learner goes on, which {model} is not. Load an online sweep's model.npz."
        )
    if passes is not None and passes < 1:
        raise InputError(f"passes must be 1 or more, but it is {passes}.")
    classes = model.head.classes.extended(label for row in labels for label in row)
    features = {name: encoder.settings for name, encoder in model.scorer.encoders.items()}
    task, targets = task_named(model.head.task), Targets.from_labels(classes, labels)
    if not (is_labelled := task.labelled_rows(targets, "labels")).all():
        raise InputError(f"Label {is_labelled.argmin()} is missing. Leave out the rows without a label.")
    corpus = Corpus.in_memory(features, texts, task, targets, model.provenance.seed)

    params = member.params | ({"passes": passes} if passes else {})
    sweep = Sweep(features=list(features), learner=member.learner, params=params, grid={})
    [(_, model.scorer)] = fit_points(
        FittedFeatures(corpus, corpus.part == Part.TRAIN), sweep, [{}], model.scorer
    )
    none = [model.rejection.label] if model.rejection else []
    model.head = model.head.for_classes(model.scorer.classes.extended(none))
    model.profile = None  # the held-out rows that it describes are gone
    model.seen = model.seen and model.seen.adding(corpus.identities)
