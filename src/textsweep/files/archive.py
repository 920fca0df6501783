"""Arrays as a .npz file in which all that can be is deflated."""

import zlib
from collections.abc import Mapping
from io import BytesIO
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np

from textsweep.compute.sparse import Array

_THOROUGH_BYTES = 400_000  # a larger array is deflated in haste
_MOST_DEFLATED_BYTES = (
    15_000_000  # a larger one, such as an encoder, would make the model slow to save and load
)


def _is_worth_deflating(array: Array) -> bool:
    """Exact weights hardly shrink, which a sample shows."""
    if array.nbytes <= _THOROUGH_BYTES or array.nbytes > _MOST_DEFLATED_BYTES:
        return array.nbytes <= _THOROUGH_BYTES
    sample = array.ravel()[:: array.size // 5000].tobytes()
    return len(zlib.compress(sample, 1)) < 0.75 * len(sample)


def write_archive(file: IO[bytes], arrays: Mapping[str, Array]) -> None:
    with ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            archive.compression = ZIP_DEFLATED if _is_worth_deflating(array) else ZIP_STORED
            archive.compresslevel = 6 if array.nbytes <= _THOROUGH_BYTES else 1
            with archive.open(f"{name}.npy", "w", force_zip64=array.nbytes > 10**9) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def archive_bytes(arrays: Mapping[str, Array]) -> int:
    write_archive(file := BytesIO(), arrays)
    return file.tell()
