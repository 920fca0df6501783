"""Draws a sweep's curve, and an online learner's passes."""

from textsweep.files.folder import Folder
from textsweep.report.sweep_plots import plot_sweep
from textsweep.settings.learners import Sweep


def main(results: Folder, name: str, sweep: Sweep) -> None:
    plot_sweep(results, name, sweep)
