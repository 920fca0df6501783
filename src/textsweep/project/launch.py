"""What every rule runs: python -m textsweep.project.launch SNAKEMAKE_PID ORDER LOG THREADS --input ... --output ...

It hands the job to the run's preloader where there is one, and otherwise runs it in this process.
"""

import os
import signal
import socket
import sys
import threading
import time

from textsweep.compute.startup import own_process

SOCKET = ".snakemake/textsweep/preloader"
PRELOADER_VARIABLE = "TEXTSWEEP_PRELOADER"  # the process id of the Snakemake that it serves


def _end_with(parent: int) -> None:
    """A job that outlived a killed Snakemake would write into the next run's files."""
    while os.getppid() == parent:
        time.sleep(0.1)
    os._exit(1)


def main(parent: str, *arguments: str) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with, args=[int(parent)], daemon=True).start()
    with socket.socket(socket.AF_UNIX) as connection:
        if os.environ.get(PRELOADER_VARIABLE) == parent and connection.connect_ex(SOCKET) == 0:
            connection.sendall(os.fsencode("\0".join(arguments)) + b"\n")
            return 0 if connection.recv(1) == b"0" else 1
    own_process()
    from textsweep.project.job import run_job

    return run_job(list(arguments))


if __name__ == "__main__":
    os._exit(main(*sys.argv[1:]))  # every file is closed, and tearing the libraries down takes a while
