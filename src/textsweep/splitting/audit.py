"""What in a data set could make its figures mislead."""

from dataclasses import dataclass

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.reading.identity import Seen, distinct, is_among
from textsweep.settings.data import PARTS, Part
from textsweep.splitting.assignment import Dealer


@dataclass(frozen=True)
class Audit:
    """split/audit.json. "In train" includes valid, which the winner is refitted on."""

    counts: dict[str, dict[str, int]]  # by class and part
    largest_class_share: float
    smallest_class_share: float
    duplicate_rows: int
    templates: int  # the distinct texts, if numbers, links, punctuation and spacing do not count
    texts_with_several_labels: int
    test_texts_in_train: int
    test_templates_in_train: int
    test_rows_with_group_in_train: int | None
    missing_classes: dict[str, list[str]]  # by part


def audit(rows: Dealer, part: Array, seen: Seen) -> Audit:
    classes, counts = (
        rows.targets.classes,
        np.stack([rows.targets[part == own].counts for own in Part], axis=1),
    )
    shares = counts.sum(1) / len(part)

    label_sets = rows.targets.set_keys()
    order = np.lexsort((label_sets, rows.identities.text))
    texts, labels = rows.identities.text[order], label_sets[order]
    repeats = np.diff(texts) == 0
    conflicts = distinct(texts[1:][repeats & (np.diff(labels) != 0)])

    tested = part == Part.TEST
    learned = seen.adding(rows.identities[~tested])
    shared_groups = None
    if rows.groups is not None:
        shared_groups = int(
            (is_among(rows.groups, distinct(rows.groups[~tested])) & (rows.groups > 0))[tested].sum()
        )

    return Audit(
        counts={
            name: dict(zip(PARTS, row, strict=True))
            for name, row in zip(classes, counts.tolist(), strict=True)
        },
        largest_class_share=float(shares.max()),
        smallest_class_share=float(shares.min()),
        duplicate_rows=int(repeats.sum()),
        templates=len(distinct(rows.identities.template)),
        texts_with_several_labels=len(conflicts),
        test_texts_in_train=int(learned.has_copy(rows.identities[tested]).sum()),
        test_templates_in_train=int(learned.has_near_copy(rows.identities[tested]).sum()),
        test_rows_with_group_in_train=shared_groups,
        missing_classes={
            PARTS[own]: list(classes.subset(np.flatnonzero(counts[:, own] == 0))) for own in Part
        },
    )
