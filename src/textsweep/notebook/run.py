"""Makes a folder a project for a DataFrame, runs Snakemake there, and opens the results."""

import html
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from textsweep.errors import InputError
from textsweep.files.atomic import read_json
from textsweep.model.model import Model, load
from textsweep.notebook.project import DATASET, write_project

_JOB = re.compile(rf"\[ *(\d+)/(\d+)\] (?:{DATASET}: )?(.*)")
_FAILURE = re.compile(rf"(?s)\n{DATASET} failed: (.*?)\n  log: ")


@dataclass(frozen=True)
class Report:
    """A notebook shows it in a frame of its own, as it was when the run ended."""

    path: Path
    page: str

    def __repr__(self) -> str:
        return f"<textsweep report: {self.path}>"

    def _repr_html_(self) -> str:
        look = 'title="textsweep report" style="width: 100%; height: 45rem; border: 0"'
        return f'<iframe {look} sandbox="allow-scripts" srcdoc="{html.escape(self.page)}"></iframe>'


@dataclass(frozen=True, eq=False)
class Result:
    model: Model
    metrics: dict[str, Any]
    leaderboard: pd.DataFrame
    report: Report
    summary: str
    folder: Path  # of the data set's results

    def __repr__(self) -> str:
        return self.summary


def run(
    frame: pd.DataFrame | dict[str, pd.DataFrame],
    text: str | list[str] = "text",
    label: str | list[str] = "label",
    folder: str | Path = "textsweep-run",
    **settings: Any,
) -> Result:
    """Runs the workflow on `frame`, or on one for each of train, valid and test. `settings` are keys of config.yaml.

    A second call with the same `folder` redoes only what has changed. Bad input raises `InputError`.
    """
    project = Path(folder).expanduser().resolve()
    write_project(project, frame, {"text": text, "label": label} | settings)
    _run_snakemake(project)
    results = project / "results" / DATASET
    return Result(
        model=load(results / "model.npz"),
        metrics=read_json(results / "metrics.json"),
        leaderboard=pd.DataFrame(read_json(results / "selected/leaderboard.json")),
        report=Report(results / "report.html", (results / "report.html").read_text("utf-8")),
        summary=(results / "summary.txt").read_text("utf-8"),
        folder=results,
    )


def _run_snakemake(project: Path) -> None:
    command, said = [sys.executable, "-P", "-m", "snakemake", "--cores", "4"], []
    pipes: dict[str, Any] = {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.PIPE,
    }
    environment = os.environ | {"PYTHONUTF8": "1", "MPLBACKEND": "agg"}
    with (
        subprocess.Popen(
            command, cwd=project, env=environment, encoding="utf-8", errors="replace", **pipes
        ) as process,
        tqdm(desc="textsweep", unit=" jobs", file=sys.stdout, leave=False) as bar,
    ):
        try:
            for line in process.stderr or ():
                if job := _JOB.match(line):
                    bar.n, bar.total = int(job[1]) - 1, int(job[2])
                    bar.set_postfix_str(job[3])
                elif not line.startswith("Using workflow"):
                    said.append(line)
        except BaseException:  # an interrupted cell leaves no run behind; the jobs end with their Snakemake
            process.kill()
            raise
    if process.returncode:
        output = "".join(said)
        raise InputError("\n".join(_FAILURE.findall(output)) or output.strip())
