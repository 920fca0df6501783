"""Makes the current folder a project, and shows what it understood of the file. It overwrites nothing."""

import os
import re
import unicodedata
from argparse import Namespace
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import yaml

from textsweep.cli.source import form, one_or_list, source
from textsweep.errors import InputError, listing
from textsweep.files.atomic import writing
from textsweep.project.scaffold import project_files
from textsweep.settings.config import parse_config
from textsweep.settings.shipped import shipped_config

_CLASSES_SHOWN = 12


def run(arguments: Namespace) -> None:
    files = project_files() | {"config.yaml": shipped_config()}
    entry = ""
    if arguments.files:
        datasets = {_dataset_name(arguments.files): _dataset(arguments)}
        _show_rows(datasets)
        entry = yaml.dump(
            {"datasets": datasets}, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=200
        )
        files["config.yaml"] = re.sub(
            r"(?ms)^datasets:.*?\n(?=\n)", lambda _: entry, files["config.yaml"], count=1
        )
    elif arguments.text or arguments.label or form(arguments):
        raise InputError("name the file too, as in: textsweep init tickets.csv --text body --label queue")
    if arguments.effort:
        files["config.yaml"] = re.sub(
            r"(?m)^effort: \w+", f"effort: {arguments.effort}", files["config.yaml"]
        )

    for name in "config.yaml", "Snakefile":
        if Path(name).exists() and Path(name).read_bytes() != files[name].encode():
            can_add = entry and name == "config.yaml"
            remedy = (
                f"To add the data set, put this in config.yaml:\n\n{entry}"
                if can_add
                else "Use an empty folder."
            )
            raise InputError(f"{name} is already here, and init overwrites nothing. {remedy}")
    for name, text in files.items():
        if not Path(name).exists():
            with writing(Path(name)) as file:
                file.write(text)
    if not Path("data").exists():
        Path("data").mkdir()
    print("Wrote config.yaml, Snakefile, profiles/ and data/. Next: snakemake --cores 4")


class _Dumper(yaml.SafeDumper):
    """Writes a list on one line."""

    def represent_sequence(
        self, tag: str, sequence: Any, flow_style: bool | None = None
    ) -> yaml.SequenceNode:
        return super().represent_sequence(tag, sequence, flow_style=True)


def _dataset_name(files: list[str]) -> str:
    """After the file, or else after the folder that holds all of them."""
    path = Path(os.path.commonpath([os.path.abspath(file) for file in files]))  # noqa: PTH100
    if not path.exists():
        path = Path(*takewhile(lambda part: not re.search(r"[*?[]", part), path.parts))
    stem = path.name if path.is_dir() else Path(re.sub(r"(?i)\.(gz|bz2|xz)$", "", path.name)).stem
    return re.sub(r"[^\w.-]+", "_", unicodedata.normalize("NFC", stem)).strip("._-")[:100] or "texts"


def _dataset(arguments: Namespace) -> dict[str, Any]:
    from textsweep.reading.survey import (
        pick_columns,  # brings pandas, which `init` without a file does without
    )

    if arguments.date_format and not arguments.order:
        raise InputError("--date-format describes the column that --order names. Give that too.")
    text, label = pick_columns(source(arguments), arguments.text or [], arguments.label or [])
    for role, given, picked in ("text", arguments.text, text), ("label", arguments.label, label):
        if not given:
            print(f"The {role} is in column {listing(picked)}. If not, name another with --{role}.")
    path, dates = (
        one_or_list(arguments.files),
        {"date_format": arguments.date_format} if arguments.date_format else {},
    )
    entry = {
        "path": {"train": path, "test": one_or_list(arguments.test)} if arguments.test else path,
        **form(arguments),
        "text": one_or_list(text),
        "label": one_or_list(label),
        "label_separator": arguments.label_separator,
        "none_label": arguments.none_label,
        "group": arguments.group,
        "weight": arguments.weight,
        "split": arguments.order and {"by": "order", "column": arguments.order, **dates},
        "language": arguments.language,
    }
    return {key: value for key, value in entry.items() if value}


def _show_rows(datasets: dict[str, Any]) -> None:
    from textsweep.reading.survey import survey

    [dataset] = parse_config({"datasets": datasets}).values()
    found = survey(dataset.sources, dataset.columns)
    print(f"Rows: {found.accounting}")
    if found.rows_by_part:
        print("Parts: " + ", ".join(f"{rows:,} {name}" for name, rows in found.rows_by_part.items()))
    print(
        f"{len(found.rows_by_class):,} {'labels, several a row' if found.has_several_labels else 'classes'}:"
    )
    for name, rows in islice(found.rows_by_class.items(), _CLASSES_SHOWN):
        print(f"  {rows:9,}  {listing([name])}")
    if (more := len(found.rows_by_class) - _CLASSES_SHOWN) > 0:
        print(f"  and {more:,} more, down to {min(found.rows_by_class.values()):,} rows")
    print("For example:")
    for labels, text in found.examples:
        print(f"  {listing(labels, 5)}: {text[:100] + '…' * (len(text) > 100)!r}")
