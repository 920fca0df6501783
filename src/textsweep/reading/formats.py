"""Which reader a file gets. A new format is a module with one function, and a row here."""

import re
from collections.abc import Iterator
from importlib import import_module

from textsweep.errors import InputError
from textsweep.reading.columns import Table, Wanted
from textsweep.reading.lines import FASTTEXT_LABEL, read_fasttext
from textsweep.reading.streams import Stream
from textsweep.settings.data import Form

_DELIMITED, _JSON = "delimited.read_delimited", "json_rows.read_json"

READERS = {
    **dict.fromkeys([".csv", ".tsv", ".tab"], _DELIMITED),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], _JSON),
    **dict.fromkeys([".parquet", ".pq", ".arrow", ".feather"], "arrow.read_arrow"),
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], "sheets.read_workbook"),
}
_FOREIGN_TEXT = {
    ".yml": "YAML", ".yaml": "YAML", ".arff": "Weka's ARFF", ".xml": "XML", ".html": "HTML", ".htm": "HTML",
    ".conll": "CoNLL", ".conllu": "CoNLL-U", ".sql": "SQL", ".toml": "TOML", ".rtf": "RTF", ".mbox": "mbox",
    ".vw": "Vowpal Wabbit's format", ".libsvm": "svmlight", ".svmlight": "svmlight",
}  # fmt: skip
FOREIGN_BINARY = {
    ".pdf": "PDF", ".doc": "Word", ".docx": "Word", ".numbers": "Apple Numbers", ".xlsb": "binary Excel",
    ".pkl": "a pickle", ".pickle": "a pickle", ".npy": "NumPy", ".npz": "NumPy", ".h5": "HDF5", ".hdf5": "HDF5",
    ".db": "SQLite", ".sqlite": "SQLite", ".sqlite3": "SQLite", ".duckdb": "DuckDB", ".spacy": "spaCy's DocBin",
    ".avro": "Avro", ".orc": "ORC", ".tfrecord": "TFRecord", ".sav": "SPSS", ".dta": "Stata", ".rds": "R data",
    ".7z": "7-Zip", ".rar": "RAR", ".zst": "Zstandard", ".png": "an image", ".jpg": "an image", ".msg": "Outlook mail",
}  # fmt: skip
_SIGNATURES = {
    b"PK\3\4": ".xlsx or .zip", b"PAR1\x15": ".parquet", b"ARROW1": ".arrow", b"\x1f\x8b": ".gz",
    b"\xd0\xcf\x11\xe0": ".xls", b"%PDF-": ".pdf", b"SQLite format": ".sqlite",
}  # fmt: skip


def not_read(file: str, format_name: str) -> InputError:
    return InputError(
        f"{file}: this is {format_name}, which textsweep does not read. Export it as CSV or JSON Lines."
    )


def read_file(stream: Stream, form: Form, wanted: Wanted) -> Iterator[Table]:
    if format_name := (_FOREIGN_TEXT | FOREIGN_BINARY).get(stream.suffix):
        raise not_read(stream.name, format_name)
    reader = READERS.get(stream.suffix, _DELIMITED)
    if reader in (_DELIMITED, _JSON):
        start = next(stream.blocks(), b"")
        for ending in (ending for signature, ending in _SIGNATURES.items() if start.startswith(signature)):
            raise InputError(
                f"{stream.name}: by its first bytes this is a {ending} file. Give it that ending."
            )
        first = stream.start().decode(errors="ignore").lstrip().partition("\n")[0]
        is_plain = stream.suffix not in READERS
        if not form.columns and (FASTTEXT_LABEL.search if is_plain else FASTTEXT_LABEL.match)(first):
            return read_fasttext(stream, form, wanted)
        if not form.columns and is_plain and re.match(r'(\[\s*)?\{\s*"', first):
            reader = _JSON
    module, function = reader.split(".")
    return getattr(import_module(f"textsweep.reading.{module}"), function)(stream, form, wanted)
