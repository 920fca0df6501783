"""Splits a data set's pool, and writes split/."""

import json
import os
import re
from collections import defaultdict
from dataclasses import asdict, replace
from functools import lru_cache

import numpy as np

from textsweep.compute.sparse import Array
from textsweep.errors import InputError
from textsweep.files.atomic import read_lines, write_json, write_lines, writing
from textsweep.files.folder import Folder
from textsweep.files.tables import write_table
from textsweep.reading.classes import Classes, clean_label
from textsweep.reading.identity import Seen
from textsweep.reading.pool import Pool
from textsweep.reading.targets import Targets
from textsweep.settings.data import PARTS, Part, Split, SplitBy
from textsweep.splitting.assignment import Assignment, Dealer, assign
from textsweep.splitting.audit import Audit, audit
from textsweep.splitting.dealing import shuffled
from textsweep.splitting.folder import SplitFolder

_BLOCK_BYTES = 1_000_000
_MOST_BLOCK_ROWS = 8192
_NEEDS_QUOTES = re.compile('^"|\t')


def write_split(
    corpus: Folder, split: Split, seed: int, seen: Seen, none_label: str | None, folder: Folder
) -> None:
    """`seen` are the texts that a `start_from` model has learned. They, and their groups, judge nothing."""
    pool = Pool.open(corpus)
    if none_label and pool.has_several_labels:
        raise InputError(
            "none_label: with several labels a row, a row to which none applies has an empty list. Remove the key."
        )
    shares = dict(zip(Part, (split.train, split.valid, split.test), strict=True))
    dealer = Dealer(
        split.by or "random", seed, _targets(pool, pool.part), pool.identities, pool.group, pool.order
    )

    chosen = assign(dealer, pool.part, shares, seen)
    other_by, other = _other_split(dealer, chosen, pool.part, shares)
    targets = _targets(pool, chosen.part)
    classes = targets.classes.extended([clean_label(none_label)] if none_label else [])
    dealer = replace(dealer, targets=targets.renumbered(classes))
    order = np.concatenate([_shuffle(dealer, np.flatnonzero(chosen.part == own)) for own in Part])

    result = SplitFolder(
        folder=folder,
        task=pool.task,
        targets=dealer.targets[order],
        block_rows=_block_rows(pool, chosen.part),
        by=dealer.by,
        other_by=other_by,
        id_column=pool.id_column,
        none_label=none_label and classes[classes.number(none_label, "none_label")],
        part=chosen.part[order],
        text=pool.text[order],
        template=pool.template[order],
        source_row=pool.source_row[order],
        unit=chosen.unit[order],
        fold=chosen.fold[order],
        other_part=other.part[order],
        other_unit=other.unit[order],
        weight=None if pool.weight is None else _scaled(pool.weight, chosen.part)[order],
    )
    result.save()
    _write_texts(corpus, pool, pool.line[order], result)
    known = result.mask("train", "valid")
    size = {
        "text_bytes": int(np.diff(pool.line_starts)[pool.line[order][known]].sum()),
        "classes": int(np.count_nonzero(result.targets[known].counts)),
        "folds": len(result.folds),
    }
    write_json(folder / "size.json", size)
    _write_audit(audit(dealer, chosen.part, seen), folder)


def _scaled(weights: Array, part: Array) -> Array:
    """To a median of 1 in train, so that the usual grids suit weights in any unit."""
    return (weights / np.median(weights[part == Part.TRAIN])).clip(1e-6, 1e6).astype(np.float32)


def _block_rows(pool: Pool, part: Array) -> int:
    mean_bytes = np.diff(pool.line_starts)[pool.line[part == Part.TRAIN]].mean()
    return int(np.clip(_BLOCK_BYTES / mean_bytes, 1, _MOST_BLOCK_ROWS))


def _other_split(
    dealer: Dealer, chosen: Assignment, given: Array, shares: dict[Part, float]
) -> tuple[SplitBy | None, Assignment]:
    """Where a group is named, a second split shows what the group is worth: at random if test is by group, and
    otherwise by group."""
    if dealer.groups is None:
        return None, chosen
    test_is_by_group = dealer.by == "group" and bool((given == Part.TRAIN).all())
    other = replace(dealer, by="random" if test_is_by_group else "group")
    every_row = np.ones(len(given), bool)
    units = other.units(every_row)
    part = np.where(chosen.may_judge, other.parts(every_row, units, list(shares.values())), Part.TRAIN)
    return other.by, chosen._replace(part=part.astype(np.int8), unit=units)


def _targets(pool: Pool, part: Array) -> Targets:
    """Each class goes by its commonest spelling in train. One that train lacks goes by valid, or else by test."""
    counts = defaultdict[str, Array](lambda: np.zeros(len(Part), int))
    by_set = np.stack(
        [np.bincount(pool.label_set[part == own], minlength=len(pool.label_sets)) for own in Part], 1
    )
    for labels, rows in zip(pool.label_sets, by_set, strict=True):
        for label in labels:
            counts[label] += rows
    votes = {
        label: (train, valid * (not train), test * (not train + valid))
        for label, (train, valid, test) in counts.items()
    }
    return Targets.from_labels(Classes.from_votes(votes), pool.label_sets)[pool.label_set]


def _shuffle(dealer: Dealer, rows: Array) -> Array:
    return rows[shuffled(dealer.identities.text[rows], dealer.targets[rows].set_keys(), dealer.seed)]


def _write_texts(corpus: Folder, pool: Pool, lines: Array, split: SplitFolder) -> None:
    """Copies each row's line of the pool to its part's file, behind its labels; and likewise its id."""
    starts, sizes = pool.line_starts[lines], np.diff(pool.line_starts)[lines]
    with (corpus / "texts.txt").open("rb") as source:
        for name in PARTS:
            rows = np.flatnonzero(split.mask(name))
            with writing(split.folder / f"{name}.txt", "wb") as file:
                for some in np.array_split(rows, len(rows) // 10_000 + 1):
                    prefixes = (_prefix(*labels) for labels in split.targets[some].names())
                    places = zip(prefixes, sizes[some].tolist(), starts[some].tolist(), strict=True)
                    file.writelines(
                        prefix + os.pread(source.fileno(), size, at) for prefix, size, at in places
                    )
    ids = list(read_lines(corpus / "ids.txt"))
    write_lines(split.folder / "ids.txt", (ids[at] for at in lines.tolist()) if ids else ())


@lru_cache(1 << 16)
def _prefix(*labels: str) -> bytes:
    """One plain label stands as it is. Several, none, or one that could not stand before a tab, stand as JSON."""
    if len(labels) != 1:
        return f"{json.dumps(labels)}\t".encode()
    [label] = labels
    is_plain = len(label.splitlines()) == 1 and not _NEEDS_QUOTES.search(label)
    return f"{label if is_plain else json.dumps(label)}\t".encode()


def _write_audit(found: Audit, folder: Folder) -> None:
    write_json(folder / "audit.json", asdict(found))
    counts = ([label, *counts.values(), sum(counts.values())] for label, counts in found.counts.items())
    write_table(folder / "counts.tsv", ["label", *PARTS, "total"], counts)
