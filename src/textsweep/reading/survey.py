"""A first look at a source: which columns hold its texts and labels, and what its rows amount to."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean

from textsweep.errors import InputError, listing
from textsweep.reading.accounting import Accounting
from textsweep.reading.classes import Classes
from textsweep.reading.cleaning import column_key
from textsweep.reading.columns import MissingColumnError, Wanted
from textsweep.reading.gathering import Gathering
from textsweep.reading.sources import read_source
from textsweep.settings.data import PARTS, Columns, Part, Source

_SAMPLE_ROWS = 5000
_LEAST_TEXT_BYTES = 15
_MOST_LABEL_BYTES = 100


def pick_columns(source: Source, text: list[str], label: list[str]) -> tuple[list[str], list[str]]:
    """Fills in whichever is empty: with `text` or `label` if the file has them, else with its one such column."""
    try:
        next(read_source(source, Wanted(text or ["text"], label or ["label"])), None)
    except MissingColumnError as error:
        found = list(dict.fromkeys(error.found))
        keys = set(map(column_key, error.found))
        if (text and label) or not found or any(column_key(name) not in keys for name in [*text, *label]):
            raise
        sample = _sample(
            source, [name for name in found if column_key(name) not in map(column_key, [*text, *label])]
        )
        if not source.columns and any(name in values for name, values in sample.items()):
            raise InputError(
                f"{source.name}: its first line is a row like the others ({listing(found, 4)}), so it has no header. "
                "List its columns, as in --columns label,text."
            ) from None
        texts = [name for name, values in sample.items() if _is_text(values)]
        labels = [name for name, values in sample.items() if _is_label(values) and name not in texts]
        return text or _the_one(source, "text", texts, found), label or _the_one(
            source, "label", labels, found
        )
    return text or ["text"], label or ["label"]


def _sample(source: Source, names: list[str]) -> dict[str, list[str]]:
    """The filled cells of each column that holds plain values, from rows spread over the first chunk."""
    sample = {}
    for name in names:
        try:
            table = next(read_source(source, Wanted([], [name])))
        except InputError, StopIteration:
            continue
        sample[name] = [
            cell for cell in table.columns[0][:: len(table) // _SAMPLE_ROWS + 1].to_pylist() if cell.strip()
        ]
    return {name: values for name, values in sample.items() if values}


def _is_text(values: list[str]) -> bool:
    """Long, mostly distinct, and made of words, which a link, a date or an id is not."""
    has_words = fmean(
        sum(map(str.isalpha, cell)) > len(cell) / 2 and (" " in cell or not cell.isascii()) for cell in values
    )
    is_long = fmean(len(cell.encode()) for cell in values) >= _LEAST_TEXT_BYTES
    return is_long and has_words > 0.5 and len(set(values)) > len(values) / 2 and not _is_list(values[0])


def _is_label(values: list[str]) -> bool:
    is_short = fmean(map(len, values)) <= _MOST_LABEL_BYTES
    distinct = len(set(values))
    return distinct > 1 and (_is_list(values[0]) or (is_short and distinct <= len(values) / 2))


def _is_list(cell: str) -> bool:
    return cell.startswith(('["', '{"'))


def _the_one(source: Source, role: str, candidates: list[str], found: list[str]) -> list[str]:
    candidates = [name for name in found if column_key(name) == role] or candidates
    candidates = [
        name for name in candidates if "." not in name
    ] or candidates  # fields at the top of a row come first
    if len(candidates) != 1:
        raise InputError(
            f"{source.name}: it is not clear which column holds the {role}. "
            f"Give --{role} with one of {listing(candidates or found)}."
        )
    return candidates


@dataclass(frozen=True)
class Survey:
    accounting: Accounting
    rows_by_part: dict[str, int]  # where the files give parts
    rows_by_class: dict[str, int]  # the largest first
    has_several_labels: bool
    examples: list[tuple[tuple[str, ...], str]]  # labels and text


def survey(sources: dict[str, Source], columns: Columns) -> Survey:
    """Reads everything, and so raises whatever the first job of a run would."""
    reader, parts, examples = Gathering(sources, columns), Counter[Part](), dict[tuple[str, ...], str]()
    for part, batch, _ in reader.batches():
        parts[part] += len(batch.texts)
        for code, own in enumerate(batch.label_sets[:3] if len(examples) < 2 else []):
            examples.setdefault(own.labels, batch.texts[int((batch.label_set == code).argmax())].as_py())
    census = reader.census
    classes = Classes.from_votes(census.spellings)
    rows = dict.fromkeys(classes, 0)
    for spelling, count in census.spellings.items():
        rows[classes[classes.number(spelling, "label")]] += count
    ranked = dict(sorted(rows.items(), key=lambda item: -item[1]))
    by_part = {PARTS[part]: parts[part] for part in sorted(parts) if len(parts) > 1}
    return Survey(
        reader.accounting,
        by_part,
        ranked,
        census.has_several_labels,
        [item for item in examples.items() if item[0]][:2],
    )
