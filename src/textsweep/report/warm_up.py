"""Importing this loads the fonts and the image formats, which the first plot of a process otherwise waits for."""

from pathlib import Path
from tempfile import TemporaryDirectory

from textsweep.report.canvas import chart

with TemporaryDirectory() as _folder, chart(Path(_folder, "plot.png"), "title", "x", "y") as _axes:
    _axes.plot([0, 1], marker="o", label="line")
