"""Decides which rows are learned from, which choose a model, and which test it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.errors import InputError
from textsweep.reading.identity import Identities, Seen, distinct, is_among
from textsweep.reading.targets import Targets
from textsweep.settings.data import Part, SplitBy
from textsweep.splitting.dealing import deal_by_hash, deal_in_order, deal_stratified

FOLDS = 5
NO_FOLD = -1
SMALL_VALID = 1000  # below this many rows, a 95% interval round an accuracy of 0.9 spans four points or more
_FEW_TEMPLATES = 15  # beyond one a class


class Fold(NamedTuple):
    """Two masks over the rows."""

    fit: Array
    held_out: Array


@dataclass(frozen=True)
class Dealer:
    """Deals a data set's rows out in one of the ways that `split.by` names."""

    by: SplitBy
    seed: int
    targets: Targets
    identities: Identities
    groups: Array | None = None  # identities; 0 where a row has none
    moments: Array | None = None  # for `by: order`

    def units(self, rows: Array) -> Array:
        """For each row, the identity of what it stays together with: its group, or else its near copies.

        `rows` are those to be dealt. Where they are a few templates, to hold any out would leave the model without a
        whole kind of text, so only exact copies stay together.
        """
        texts, templates = self.identities.text, self.identities.template
        template_count, text_count = len(distinct(templates[rows])), len(distinct(texts[rows]))
        spare = template_count - len(np.unique(self.targets[rows].rarest()))
        too_few = spare < len(Part) - 1 or (spare < _FEW_TEMPLATES and 2 * template_count <= text_count)
        copies = texts if too_few else templates
        return (
            copies
            if self.by != "group" or self.groups is None
            else np.where(self.groups, self.groups, copies)
        )

    def unseen(self, units: Array, seen: Seen) -> Array:
        """The rows that may judge a model that has learned `seen`: no row of their unit is among those texts."""
        by_text = np.array_equal(units, self.identities.text)
        learned = seen.has_copy(self.identities) if by_text else seen.has_near_copy(self.identities)
        return ~is_among(units, distinct(units[learned]))

    def parts(self, rows: Array, units: Array, shares: Sequence[float]) -> Array:
        """For each of the chosen rows, an index into `shares`."""
        if self.by == "order":
            return self._in_order(rows, shares)
        if self.by == "stratified":
            return deal_stratified(units[rows], self.targets[rows].rarest(), shares, self.seed)
        return deal_by_hash(units[rows], self.targets[rows], shares, self.seed)

    def fold_numbers(self, part: Array, units: Array, may_judge: Array) -> Array:
        """Where valid is small, a fold for each row of train and valid that may judge. Otherwise NO_FOLD."""
        fold, rows = np.full(len(part), NO_FOLD, np.int8), (part != Part.TEST) & may_judge
        if np.count_nonzero(part == Part.VALID) < SMALL_VALID and rows.any():
            if self.by == "order":  # the earliest fold has nothing to learn from, and so judges nothing
                fold[rows] = self._in_order(rows, [1] * (FOLDS + 1))
            else:
                fold[rows] = deal_stratified(
                    units[rows], self.targets[rows].rarest(), [1] * FOLDS, self.seed + 1
                )
        return fold

    def _in_order(self, rows: Array, shares: Sequence[float]) -> Array:
        assert self.moments is not None
        return deal_in_order(self.moments[rows], self.identities.text[rows], shares)


class Assignment(NamedTuple):
    """A value for each row."""

    part: Array
    unit: Array  # rows of one unit are no independent evidence
    fold: Array
    may_judge: Array  # false where a `start_from` model has learned the row's unit


def assign(dealer: Dealer, given: Array, shares: dict[Part, float], seen: Seen) -> Assignment:
    """`given` is each row's part by the user's files. Each part of `shares` that they lack is cut from train."""
    part = given.astype(np.int8)
    units = dealer.units(part == Part.TRAIN)
    may_judge = dealer.unseen(units, seen)
    to_fill = np.array([Part.TRAIN, *(own for own in shares if own != Part.TRAIN and own not in part)])
    if (free := (part == Part.TRAIN) & may_judge).any():
        part[free] = to_fill[dealer.parts(free, units, [shares[own] for own in to_fill])]

    if any(own not in part for own in shares):
        lacking = "groups" if dealer.by == "group" else "distinct texts"
        lacking += "" if may_judge.all() else " that the `start_from` model has not seen"
        raise InputError(f"there are too few {lacking} to hold any out. Add rows, or change `split`.")
    if np.count_nonzero(dealer.targets[part == Part.TRAIN].counts) < 2:
        raise InputError(
            "train has one class only, which leaves nothing to learn. Add rows, or change `split`."
        )
    return Assignment(part, units, dealer.fold_numbers(part, units, may_judge), may_judge)


def held_out_folds(part: Array, fold: Array, by: SplitBy) -> list[Fold]:
    """What chooses a model: valid, or where rows have folds, each fold of train and valid in turn."""
    if fold.max() == NO_FOLD:
        return [Fold(part == Part.TRAIN, part == Part.VALID)]
    folds = (
        Fold((part != Part.TEST) & (fold < number if by == "order" else fold != number), fold == number)
        for number in range(fold.max() + 1)
    )
    return [own for own in folds if own.fit.any() and own.held_out.any()]


def held_out_rows(folds: list[Fold]) -> Array:
    return np.logical_or.reduce([fold.held_out for fold in folds])


def in_row_order(folds: list[Fold]) -> Array:
    """What sorts the held-out rows, where they come fold by fold."""
    return np.argsort(np.concatenate([np.flatnonzero(fold.held_out) for fold in folds]))


def merged_folds(folds: list[Fold], most: int) -> list[Fold]:
    """Fewer folds that hold out the same rows. Each fits on the rows that all of its parts fit on."""
    groups = [[folds[at] for at in own] for own in np.array_split(range(len(folds)), min(most, len(folds)))]
    merged = [Fold(np.logical_and.reduce([fold.fit for fold in own]), held_out_rows(own)) for own in groups]
    return merged if all(fold.fit.any() for fold in merged) else folds
