"""Fetches a data set's file."""

import hashlib
import time
from pathlib import Path
from urllib.parse import urlsplit

import requests
import urllib3

from textsweep.compute.parallel import progress
from textsweep.errors import InputError
from textsweep.files.atomic import writing

_CHUNK_BYTES = 1 << 16


def download(
    url: str, sha256: str | None, target: Path, waits: tuple[float, ...] = (1, 3), timeout: float = 30
) -> None:
    """Tries once, and again after each of `waits` seconds. The target appears only whole and checked."""
    for wait in (*waits, None):
        try:
            return _fetch(url, sha256, target, timeout)
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            status = getattr(getattr(error, "response", None), "status_code", None)
            if wait is None or (status and status < 500 and status not in (408, 429)):
                cause = f"the server answered {status}" if status else type(error).__name__
                raise InputError(
                    f"{url}: the download failed ({cause}). Check the address and the network and run again, "
                    "or save the file at the data set's `path` yourself."
                ) from error
            time.sleep(wait)


def _fetch(url: str, sha256: str | None, target: Path, timeout: float) -> None:
    digest = hashlib.sha256()
    # Many servers declare a .gz file's own compression as an encoding. To undo that would save another file.
    is_packed = any(name.lower().endswith((".gz", ".tgz")) for name in (target.name, urlsplit(url).path))
    request = requests.get(url, headers={"Accept-Encoding": "identity"}, stream=True, timeout=timeout)
    with request as response, writing(target, "wb") as file:
        response.raise_for_status()
        chunks = response.raw.stream(_CHUNK_BYTES, decode_content=not is_packed)
        total = -(-int(response.headers.get("Content-Length", 0)) // _CHUNK_BYTES)
        for chunk in progress(chunks, target.name, "blocks", total or None):
            file.write(chunk)
            digest.update(chunk)
        if sha256 and digest.hexdigest() != sha256:
            raise InputError(
                f"{url}: the download's sha256 is {digest.hexdigest()}, not {sha256}. "
                "If you trust the new file, put its checksum in the config."
            )
