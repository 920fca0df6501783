"""Draws the mistakes and the weights of the baseline or the winner."""

from textsweep.files.folder import Folder
from textsweep.report.model_plots import plot_model


def main(results: Folder, model: str, names: dict[str, str]) -> None:
    plot_model(results, model, names)
