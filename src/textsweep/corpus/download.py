"""Fetches a data set's file."""

import hashlib
import time
from pathlib import Path

import requests
from tqdm import tqdm

from textsweep.errors import InputError
from textsweep.storage import writing


def download(
    url: str, sha256: str | None, target: Path, waits: tuple[float, ...] = (1, 3), timeout: float = 30
) -> None:
    """Tries once, and again after each of `waits` seconds. The target appears only whole and checked."""
    for wait in (*waits, None):
        try:
            return _fetch(url, sha256, target, timeout)
        except requests.RequestException as error:
            status = None if error.response is None else error.response.status_code
            if wait is None or (status and status < 500 and status not in (408, 429)):
                cause = f"the server answered {status}" if status else type(error).__name__
                raise InputError(
                    f"{url}: the download failed ({cause}). Check the address and the network and run again, "
                    "or save the file at the data set's `path` yourself."
                ) from error
            time.sleep(wait)


def _fetch(url: str, sha256: str | None, target: Path, timeout: float) -> None:
    digest = hashlib.sha256()
    with requests.get(url, stream=True, timeout=timeout) as response, writing(target, "wb") as file:
        response.raise_for_status()
        size = int(response.headers.get("Content-Length", 0)) or None
        with tqdm(desc=target.name, total=size, unit="B", unit_scale=True, disable=None) as bar:
            for chunk in response.iter_content(1 << 16):
                file.write(chunk)
                digest.update(chunk)
                bar.update(len(chunk))
        if sha256 and digest.hexdigest() != sha256:
            raise InputError(
                f"{url}: the download's sha256 is {digest.hexdigest()}, not {sha256}. "
                "If you trust the new file, put its checksum in the config."
            )
