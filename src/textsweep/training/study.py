"""Fits the winner again on other rows, for a learning curve and for the labels that it doubts."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.evaluation.giveaway import Giveaway, find_giveaways
from textsweep.evaluation.outcome import Outcome
from textsweep.files.atomic import write_json
from textsweep.model.scores import Scores
from textsweep.splitting.assignment import Fold, held_out_rows
from textsweep.splitting.dealing import deal_stratified, scramble
from textsweep.tasks.task import outcome_of
from textsweep.training.recipe import Recipe
from textsweep.training.winner import Winner

_SUSPECTS_SHOWN = 30


@dataclass(frozen=True)
class Suspect:
    labels: list[str]
    predicted: list[str]
    probability: float
    text: str


@dataclass(frozen=True)
class Study:
    """selected/study.json"""

    learning_curve: list[tuple[int, float]]  # training rows, and the headline figure on valid
    suspect_rows: int
    suspects: list[Suspect]  # the first few
    giveaways: list[Giveaway]

    @classmethod
    def from_json(cls, fields: Any) -> Self:
        suspects, giveaways = (
            [Suspect(**own) for own in fields["suspects"]],
            [Giveaway(**own) for own in fields["giveaways"]],
        )
        return cls(fields["learning_curve"], fields["suspect_rows"], suspects, giveaways)


def study_winner(winner: Winner) -> None:
    split = winner.files.split
    rows, unseen, curve = _cross_fit(winner)
    doubted = np.flatnonzero(unseen.doubt)
    doubted = doubted[np.argsort(-unseen.doubt[doubted], kind="stable")]
    winner.files.write_rows("suspect_labels.tsv", rows[doubted], unseen[doubted], with_part=True)

    shown = unseen[doubted[:_SUSPECTS_SHOWN]]
    texts = (text[:1000] for text in split.texts_at(rows[doubted[:_SUSPECTS_SHOWN]]))
    suspects = list(
        map(
            Suspect,
            shown.targets.names(),
            shown.answer_names(),
            shown.chances.max(1).tolist(),
            texts,
            strict=True,
        )
    )
    giveaways = find_giveaways(split.texts("train"), split.targets)
    write_json(winner.files.folder / "study.json", asdict(Study(curve, len(doubted), suspects, giveaways)))


def _without_tuning(winner: Winner) -> tuple[Recipe, Outcome]:
    """The recipe to study, and its outcome on valid. Four more fits with tuning would cost too much."""
    recipe, split = winner.recipe.untuned(), winner.files.split
    if recipe.members == winner.recipe.members:
        return recipe, winner.candidate.outcomes["valid"]
    on_valid = recipe.held_out([Fold(split.mask("train"), split.mask("valid"))])
    return replace(recipe, head=on_valid.head), on_valid


def _cross_fit(winner: Winner) -> tuple[Array, Outcome, list[tuple[int, float]]]:
    """The rows of train and valid, their outcome under models that have not seen them, and a learning curve.

    Test is left out: whoever corrects its labels by a model's advice raises the test score and nothing else.
    """
    split, (recipe, on_valid) = winner.files.split, _without_tuning(winner)
    train, valid, targets = split.mask("train"), split.mask("valid"), recipe.corpus.targets
    half = np.full(len(train), -1)
    half[train] = deal_stratified(split.unit[train], targets[train].rarest(), [1, 1], recipe.corpus.seed + 2)

    def point(rows: Array, outcome: Outcome) -> tuple[int, float]:
        return int(rows.sum()), outcome.metric(outcome.headline) or 0.0

    def can_learn(rows: Array) -> bool:
        return bool(targets[rows].counts.any())

    # Where cross-validation chose, its models have judged every row, and each has learned more than a half.
    crossed = winner.candidate.outcomes.get("cv")
    rows, scores, curve = [np.flatnonzero(valid)], [on_valid.scores], [point(train, on_valid)]
    for own in (
        own for own in ((0,) if crossed else (1, 0)) if can_learn(half == own) and (half == 1 - own).any()
    ):
        fit = recipe.fit(half == own)
        rows.append(np.flatnonzero(half == 1 - own))
        scores.append(fit.outcome(half == 1 - own).scores)
        if own == 0:
            curve.append(point(half == own, fit.outcome(valid)))
    for share in 2, 4:
        if can_learn(fewer := (half == 0) & (scramble(split.unit, 0) % np.uint64(share) == 0)):
            curve.append(point(fewer, recipe.fit(fewer).outcome(valid)))
    if crossed:
        return np.flatnonzero(held_out_rows(split.folds)), crossed, curve[::-1]
    judged = np.concatenate(rows)
    return judged, outcome_of(Scores.concatenate(scores), targets[judged], recipe.head), curve[::-1]
