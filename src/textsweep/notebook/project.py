"""Writes a DataFrame and some settings as a project's files."""

from pathlib import Path
from typing import Any

import pandas as pd

from textsweep.errors import InputError
from textsweep.files.atomic import writing
from textsweep.model.arguments import find_column
from textsweep.project.scaffold import project_files
from textsweep.settings.config import TOP_LEVEL_KEYS, parse_config
from textsweep.settings.data import Columns
from textsweep.settings.yaml_file import as_yaml, parse_yaml

DATASET = "texts"
_HEADER = "# Written by textsweep.run, which replaces it on each call.\n"
_PATH_KEYS = ("predict", "path", "start_from", "model")


def write_project(project: Path, frame: Any, settings: dict[str, Any]) -> None:
    """Nothing is written unless the settings are sound."""
    file = project / "config.yaml"
    if file.exists() and not file.read_bytes().startswith(_HEADER.encode()):
        raise InputError(
            f"{file} was not written by textsweep.run, which would replace it. Name another folder."
        )
    parts = frame if isinstance(frame, dict) else {"all": frame}
    if "path" in settings or not all(isinstance(own, pd.DataFrame) for own in parts.values()):
        raise InputError("textsweep.run takes a DataFrame, or a dict with one for train, valid and test.")
    files = {part: f"data/textsweep.{part}.jsonl" for part in parts}
    new = settings.pop("predict") if isinstance(settings.get("predict"), pd.DataFrame) else None
    entry = _from_anywhere(settings) | {"path": files.get("all", files)}
    entry |= {} if new is None else {"predict": "data/textsweep.predict.jsonl"}
    shared = {key: entry.pop(key) for key in TOP_LEVEL_KEYS if key in entry}
    config = as_yaml(shared | {"datasets": {DATASET: entry}})
    columns = parse_config(parse_yaml(config.encode(), file))[DATASET].columns

    tables = {files[part]: _used_columns(own, columns, part) for part, own in parts.items()}
    if new is not None:
        tables[entry["predict"]] = _chosen(new, [*columns.text, *filter(None, [columns.id])])
    contents = {name: text for name, text in project_files().items() if not (project / name).exists()}
    for name, text in (contents | {"config.yaml": _HEADER + config}).items():
        with writing(project / name) as output:
            output.write(text)
    for name, table in tables.items():
        with writing(project / name) as output:
            table.to_json(
                output,
                orient="records",
                lines=True,
                date_format="iso",
                double_precision=15,
                default_handler=str,
            )


def _used_columns(frame: pd.DataFrame, columns: Columns, part: str) -> pd.DataFrame:
    """The others stay off the disk, and a change in them redoes nothing."""
    needed = [*columns.text, *columns.labels, *columns.keep, columns.group, columns.order]
    optional = [columns.id] if columns.id in frame.columns else []
    return _chosen(frame, list(filter(None, needed + optional + [columns.weight] * (part != "test"))))


def _chosen(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    return pd.DataFrame({name: frame[find_column(frame, name)].reset_index(drop=True) for name in names})


def _from_anywhere(value: Any, key: str = "") -> Any:
    """With whole paths, since the workflow runs in another folder."""
    if isinstance(value, dict):
        return {name: _from_anywhere(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_from_anywhere(item, key) for item in value]
    is_path = key in _PATH_KEYS and isinstance(value, str | Path) and (key != "model" or Path(value).is_dir())
    return str(Path(value).expanduser().absolute()) if is_path else value
