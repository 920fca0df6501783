"""Imports the libraries once for a whole run, and forks a process for each job that `launch` hands it.

A small job is otherwise nine tenths imports. Snakemake still decides what runs when, and a job is still a process of
its own, which ends when its launcher does. The preloader ends when its Snakemake does.
"""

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

# What most jobs need, the earliest first. spaCy, NLTK and scikit-learn serve one job each.
_MODULES = ("features.folder", "features.warm_up", "training.study", "report.page")


def start() -> subprocess.Popen[bytes] | None:
    """From Snakemake's process, which must hold the folder's lock and keep the result."""
    if sys.platform != "linux":  # elsewhere, system libraries may not survive a fork
        return None
    with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:  # some file systems have no sockets
        Path(SOCKET).unlink(missing_ok=True)
        listener.bind(SOCKET)
        Path(SOCKET).chmod(0o600)
        listener.listen(1024)
        command = [sys.executable, "-P", "-m", __name__, str(listener.fileno())]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()])
        os.environ[PRELOADER_VARIABLE] = str(os.getpid())
        return process
    return None


def _serve(listener: socket.socket) -> None:
    """Imports between jobs, until standard input closes."""
    waiting = list(_MODULES)
    while sys.stdin not in (ready := select.select([sys.stdin, listener], [], [], 0 if waiting else None)[0]):
        if not ready:
            with suppress(Exception):  # the job that needs the module will say what is wrong
                import_module(f"textsweep.{waiting.pop(0)}")
            continue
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
    import_module("textsweep.project.job")
    _serve(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)
