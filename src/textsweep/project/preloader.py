"""Imports the libraries once for a whole run, and forks a process for each job that `launch` hands it.

A small job is otherwise nine tenths imports. Snakemake still decides what runs when, and a job is still a process of
its own, which ends when its launcher does. The preloader ends when its Snakemake does.
"""

import atexit
import gc
import os
import select
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from textsweep.compute.startup import own_process
from textsweep.project.launch import PRELOADER_VARIABLE, SOCKET

# What most jobs need, the earliest first. spaCy, NLTK and scikit-learn serve few jobs.
_MODULES = (
    *("project.job", "reading.gathering", "features.folder", "features.warm_up", "training.study"),
    *("training.leaderboard", "training.refit_job", "report.page", "report.warm_up"),
)


class Preloader:
    """In Snakemake's process. The imports begin at once, while Snakemake plans."""

    def __init__(self) -> None:
        self._listener = socket.socket(socket.AF_UNIX)
        command = [sys.executable, "-P", "-m", __name__, str(self._listener.fileno())]
        self._process = subprocess.Popen(
            command, 0, stdin=subprocess.PIPE, pass_fds=[self._listener.fileno()]
        )
        atexit.register(self._process.kill)

    def take_jobs(self) -> None:
        """Only for the run that holds the folder's lock."""
        assert self._process.stdin
        with suppress(OSError), self._listener:  # some file systems have no sockets
            Path(SOCKET).unlink(missing_ok=True)
            self._listener.bind(SOCKET)
            Path(SOCKET).chmod(0o600)
            self._listener.listen(1024)
            self._process.stdin.write(b"\n")
            os.environ[PRELOADER_VARIABLE] = str(os.getpid())


def _serve(listener: socket.socket) -> None:
    """Imports between jobs. A byte on standard input says that the listener is ready, and its end ends this."""
    waiting, watched = list(_MODULES), [0]
    while True:
        ready = select.select(watched, [], [], 0 if waiting else None)[0]
        if 0 in ready:
            if not os.read(0, 1):
                return
            watched.append(listener.fileno())
        elif not ready:
            with suppress(Exception):  # the job that needs the module will say what is wrong
                import_module(f"textsweep.{waiting.pop(0)}")
            gc.freeze()  # so that no job's collector goes through all of it, and copies its pages
        else:
            with listener.accept()[0] as connection:
                if os.fork() == 0:
                    listener.close()
                    _run(connection)


def _run(connection: socket.socket) -> None:
    def end_with_launcher() -> None:
        with suppress(OSError):
            connection.recv(1)
        os._exit(1)

    try:
        from textsweep.project.job import run_job

        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        arguments = os.fsdecode(connection.makefile("rb").readline()).removesuffix("\n").split("\0")
        threading.Thread(target=end_with_launcher, daemon=True).start()
        connection.sendall(str(run_job(arguments)).encode())
    finally:
        os._exit(0)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # nothing waits for the jobs here
    own_process()
    _serve(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)
