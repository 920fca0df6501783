"""Whether unlabelled texts look to a model as its held-out rows did."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice

import numpy as np

from textsweep.cli.parser import DRIFT_EXIT_CODE
from textsweep.cli.source import reading_for, source
from textsweep.errors import InputError
from textsweep.evaluation.drift import Drift
from textsweep.features.vocabulary import words_of
from textsweep.files.atomic import as_json
from textsweep.model.model import Model, load
from textsweep.model.profile import Profile
from textsweep.model.scores import Scores
from textsweep.reading.identity import Identities
from textsweep.reading.unlabelled import unlabelled_batches
from textsweep.report.names import printable, shortened

_CLASSES_SHOWN = 8
_FEW_ROWS = 100
_TITLES = {"confidence": "mean confidence", "abstained": "share abstained", "unknown_words": "unknown words"}


def run(arguments: Namespace) -> int:
    model = load(arguments.model)
    if not model.profile:
        raise InputError(
            f"{arguments.model}: the model holds no figures of held-out rows, as it is from an earlier textsweep "
            "or has gone on learning. Train it again."
        )
    found = Drift.between(model.profile, _profile(model, arguments))
    print(as_json({"moved": found.moved, **asdict(found)}) if arguments.json else "\n".join(_lines(found)))
    return DRIFT_EXIT_CODE if found.moved else 0


def _profile(model: Model, arguments: Namespace) -> Profile:
    file, units, unknown = source(arguments), [], []

    def texts() -> Iterator[str]:
        for _, batch in unlabelled_batches(file, reading_for(model.provenance.reading, arguments), None):
            batch = list(filter(None, batch))  # training left empty texts out too
            units.append(Identities.of(batch).template)
            unknown.extend([model.vocabulary.unknown_shares(words_of(batch))] if model.vocabulary else [])
            yield from batch

    if not (blocks := [block.scores for block in model.scored(texts())]):
        raise InputError(f"{file.name}: no row has a text. Name another file, or check --text.")
    shares = np.concatenate(unknown) if unknown else None
    return Profile.of(model.head, Scores.concatenate(blocks), np.concatenate(units), shares)


def _lines(found: Drift) -> Iterator[str]:
    def line(title: str, then: float, now: float, has_moved: bool = False) -> str:
        return printable(f"{title:40} {then:8.1%} {now:8.1%}") + "  moved" * has_moved

    if found.moved:
        moved = ", ".join(_TITLES.get(name, "class mix") for name in found.moved)
        yield f"The data has moved: {moved}. Label some of these rows, and check the model with `textsweep evaluate`."
    else:
        caveat = " So few rows would show only a large change." * (found.rows < _FEW_ROWS)
        yield f"No drift: these {found.rows:,} rows look like the held-out ones.{caveat}"
    yield f"\n{'':40} {'held out':>8} {'now':>8}"
    for name, signal in found.signals.items():
        yield line(_TITLES[name], signal.held_out, signal.now, signal.has_moved)
    yield f"{f'class mix, changed by {found.mix_change:.1%}':58}{'  moved' * found.mix_has_moved}".rstrip()
    for label, (then, now) in islice(found.mix.items(), _CLASSES_SHOWN):
        yield line(f"  {shortened(label, 38)}", then, now)
