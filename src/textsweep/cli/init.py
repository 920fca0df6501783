"""Makes the current folder a project. It overwrites nothing."""

import re
import unicodedata
from argparse import Namespace
from itertools import islice
from pathlib import Path
from typing import Any

import yaml

from textsweep.cli.source import form
from textsweep.corpus.pool import check_classes
from textsweep.corpus.rows import Accounting, labelled_rows
from textsweep.errors import InputError
from textsweep.project.shipped import shipped
from textsweep.settings.config import parse_config
from textsweep.storage import writing

_FIRST_ROWS = 5000
_SNAKEFILE = """# The workflow comes with the textsweep package, and is upgraded with it.
from textsweep.project.shipped import shipped


workflow.include(shipped("workflow/Snakefile"), overwrite_default_target=True)
"""


def run(arguments: Namespace) -> None:
    files = {"config.yaml": shipped("config.yaml").read_text("utf-8"), "Snakefile": _SNAKEFILE}
    files |= {
        name: shipped(name).read_text("utf-8")
        for name in ("profiles/default/config.yaml", "profiles/slurm/config.yaml")
    }
    entry = ""
    if arguments.file:
        datasets = {_name(arguments.file): _dataset(arguments)}
        _check(datasets)
        entry = yaml.dump(
            {"datasets": datasets}, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=200
        )
        files["config.yaml"] = re.sub(
            r"(?ms)^datasets:.*?\n(?=\n)", lambda _: entry, files["config.yaml"], count=1
        )
    elif arguments.text or form(arguments):
        raise InputError("name the file too, as in: textsweep init tickets.csv --text body --label queue")

    for name in "config.yaml", "Snakefile":
        if Path(name).exists() and Path(name).read_bytes() != files[name].encode():
            remedy = (
                f"To add the data set, put this in config.yaml:\n\n{entry}"
                if entry and name != "Snakefile"
                else "Use an empty folder."
            )
            raise InputError(f"{name} is already here, and init overwrites nothing. {remedy}")
    for name, text in files.items():
        if not Path(name).exists():
            with writing(Path(name)) as file:
                file.write(text)
    print("Wrote config.yaml, Snakefile and profiles/. Next: snakemake --cores 4")


class _Dumper(yaml.SafeDumper):
    def represent_sequence(
        self, tag: str, sequence: Any, flow_style: bool | None = None
    ) -> yaml.SequenceNode:
        return super().represent_sequence(tag, sequence, flow_style=True)


def _name(file: str) -> str:
    path = Path(file).absolute() if Path(file).name not in ("", "..") else Path(file).resolve()
    stem = path.name if path.is_dir() else Path(re.sub(r"(?i)\.(gz|bz2|xz)$", "", path.name)).stem
    return re.sub(r"[^\w.-]+", "_", unicodedata.normalize("NFC", stem)).strip("._-")[:100] or "texts"


def _dataset(arguments: Namespace) -> dict[str, Any]:
    text = arguments.text or ["text"]
    entry = {
        "path": {"train": arguments.file, "test": arguments.test} if arguments.test else arguments.file,
        **form(arguments),
        "text": text[0] if len(text) == 1 else text,
        "label": arguments.label,
        "group": arguments.group,
        "split": arguments.order and {"by": "order", "column": arguments.order},
        "language": arguments.language,
    }
    return {key: value for key, value in entry.items() if value}


def _check(datasets: dict[str, Any]) -> None:
    [dataset] = parse_config({"datasets": datasets}).values()
    for part, source in dataset.sources.items():
        labels = [
            row.label for row in islice(labelled_rows(source, dataset.columns, Accounting()), _FIRST_ROWS)
        ]
        # The first rows of a long file that is sorted by class may well be of one class.
        if part != "test" and (len(labels) < _FIRST_ROWS or len(set(labels)) > 100):
            check_classes(source.path, dataset.columns, list(dict.fromkeys(labels)), len(labels))
