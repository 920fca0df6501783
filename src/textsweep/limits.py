"""How large an input may be. docs/inputs.md states the same figures."""

from zipfile import ZipFile

from textsweep.errors import InputError

TEXT_CHARS = 10_000_000
RECORD_BYTES = 6 * TEXT_CHARS + 10_000  # a row of a file: JSON may spend six bytes on a character
LABEL_CHARS = 1_000
CLASSES = 50_000
FEW_CLASSES = 200  # beyond that, weights are pruned and a text keeps only its highest scores
SHORTLIST = 32
JSON_DEPTH = 100
JSON_DOCUMENT_BYTES = 10**9  # of a .json file that is one object, and so cannot stream
UNPACKED_BYTES = 100 * 10**9
UNPACKED_RATIO = 200  # text packs about four to one
UNPACKED_GRACE_BYTES = 20 * 10**6  # below this size, any ratio passes
GRID_POINTS = 2_000
FEATURE_VARIANTS = 50  # choices of feature settings in a grid, each of which may be a job


def check_unpacked(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(packed, min(UNPACKED_BYTES, max(UNPACKED_GRACE_BYTES, UNPACKED_RATIO * packed))):
        raise InputError(
            f"{name}: it unpacks to more than the limit of {UNPACKED_RATIO} times its size or "
            f"{UNPACKED_BYTES // 10**9} GB. If you trust it, unpack it yourself and name the plain file."
        )


def check_zip(name: str, archive: ZipFile) -> None:
    items = archive.infolist()
    check_unpacked(name, sum(item.compress_size for item in items), sum(item.file_size for item in items))
