import gzip
import hashlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import Project, small_config, tickets

from textsweep import InputError
from textsweep.reading.download import download

BODY = ("text,label\n" + "".join(f"{text},{label}\n" for text, label in tickets(100))).encode()
PACKED = gzip.compress(BODY)
SHA256 = hashlib.sha256(BODY).hexdigest()


@pytest.fixture
def server():
    """On loopback. It answers as `faults` says, and then properly."""
    faults = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            fault = faults.pop(0) if faults else None
            self.send_response(fault if isinstance(fault, int) else 200)
            body = PACKED if fault == "gzip" else BODY
            self.send_header("Content-Length", str(len(body)))
            if fault == "gzip":
                self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(body[:100] if fault in ("cut", "stall") else body)
            time.sleep(0.5 * (fault == "stall"))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{running.server_port}/toy.csv", faults
        running.shutdown()


def test_a_broken_download_is_tried_again(tmp_path, server):
    url, faults = server
    faults += ["cut", 503, "stall"]
    download(url, SHA256, tmp_path / "file", waits=(0, 0, 0), timeout=0.2)
    assert (tmp_path / "file").read_bytes() == BODY


@pytest.mark.parametrize(
    ("name", "expected"), [("toy.csv.gz", PACKED), ("toy.csv", BODY)], ids=["packed", "plain"]
)
def test_content_encoding_unpacks_only_what_was_packed_for_the_way(tmp_path, server, name, expected):
    url, faults = server
    faults += ["gzip"]
    download(url, hashlib.sha256(expected).hexdigest(), tmp_path / name)
    assert (tmp_path / name).read_bytes() == expected


@pytest.mark.parametrize(
    ("answers", "sha256", "message"),
    [
        (["cut", "cut"], None, "the download failed"),
        ([404], None, "answered 404"),
        ([], "0" * 64, f"is {SHA256}"),
    ],
)
def test_a_failed_download_leaves_no_file(tmp_path, server, answers, sha256, message):
    url, faults = server
    faults += answers
    with pytest.raises(InputError, match=message):
        download(url, sha256, tmp_path / "file", waits=(0,))
    assert not list(tmp_path.iterdir())


def test_only_a_run_by_name_downloads_and_a_broken_one_needs_no_clean_up(tmp_path, server):
    url, faults = server
    project = Project(tmp_path, small_config(path="data/remote.csv", url=url, sha256=SHA256) | {"sweeps": {}})
    faults += [404]
    assert "toy is left out" in project.run().stderr
    assert faults == [404]
    assert "answered 404" in project.run("toy", code=1).stderr
    assert "100 kept" in project.run("toy").stdout
    assert "Nothing to be done" in project.run().stderr
    assert not (tmp_path / "data/remote.csv").exists()
