"""What every plot shares: colours, fonts and saving. Margins are set by hand, since layout engines draw twice."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.ticker import FuncFormatter, NullLocator
from PIL import Image

from textsweep.files.atomic import writing
from textsweep.report.names import distinctly_shortened, shortened

# Okabe and Ito's colours, which stay apart for colour-blind readers
BLUE, ORANGE, GREEN, RED, GREY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#666666"

PART_STYLES: dict[str, dict[str, Any]] = {
    "train": {"color": GREY, "marker": "s", "linestyle": ":"},
    "valid": {"color": BLUE, "marker": "o"},
    "test": {"color": ORANGE, "marker": "^", "linestyle": "--"},
    "cv": {"color": GREEN, "marker": "D"},
}

_FONT = "DejaVu Sans"
matplotlib.rcdefaults()
matplotlib.rcParams.update(
    {
        "text.parse_math": False,
        "font.family": [_FONT],
        "font.size": 11,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.formatter.useoffset": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 12,
        "grid.color": "#e6e6e6",
        "legend.frameon": False,
    }
)


@contextmanager
def drawing(
    path: Path, width: float, height: float, margins: tuple[float, float, float, float]
) -> Iterator[Axes]:
    """Sizes are in inches. Margins are left, bottom, right and top."""
    figure, (left, bottom, right, top) = Figure((width, height), dpi=110), margins
    canvas = FigureCanvasAgg(figure)
    yield figure.add_axes(
        (left / width, bottom / height, 1 - (left + right) / width, 1 - (bottom + top) / height)
    )
    canvas.draw()
    image = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
    with writing(path, "wb") as file:  # a palette is a third of the size, and quicker to pack
        image.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE).save(file, "png")


@contextmanager
def chart(path: Path, title: str, x: str, y: str) -> Iterator[Axes]:
    with drawing(path, 5.8, 3.9, (0.85, 0.6, 0.25, 0.7)) as axes:
        axes.set(xlabel=legible(x, 56), ylabel=y)
        axes.set_title(legible(title, 56), y=1.1)
        axes.grid(True)
        yield axes
        if axes.get_legend_handles_labels()[0]:
            axes.legend(
                loc="lower left",
                bbox_to_anchor=(0, 1),
                ncols=5,
                borderaxespad=0,
                borderpad=0.2,
                fontsize=10,
                columnspacing=1,
                handlelength=1.6,
            )


def log_axis(axes: Axes, values: Sequence[float]) -> None:
    axes.set_xscale("log")
    if len(values) * max(len(f"{value:g}") for value in values) <= 44:
        axes.set_xticks(values)
    axes.xaxis.set_major_formatter(
        FuncFormatter(lambda value, _: f"{value:,.0f}" if value >= 100 else f"{value:.3g}")
    )
    axes.xaxis.set_minor_locator(NullLocator())


@cache
def _fonts() -> list[FT2Font]:
    """Installed fonts, plain ones first. Matplotlib's own list misses those installed after its first run."""
    fonts = []
    for file in sorted(
        font_manager.findSystemFonts(), key=lambda file: ("Sans" not in file, "Bold" in file, file)
    ):
        with suppress(RuntimeError, OSError):
            if (font := FT2Font(file)).scalable:
                fonts.append(font)
    return fonts


@cache
def _drawable(character: str) -> str:
    """The character, after adding a font that has it. Where none has, its code says more than an empty box."""
    families = matplotlib.rcParams["font.family"]
    if any(
        font_manager.get_font(
            font_manager.findfont(font_manager.FontProperties(family=[name]))
        ).get_char_index(ord(character))
        for name in families
    ):
        return character
    for font in _fonts():
        if font.get_char_index(ord(character)):
            font_manager.fontManager.addfont(str(font.fname))
            matplotlib.rcParams["font.family"] = [*families, font.family_name]
            return character
    return f"‹{ord(character):X}›"


def legible(text: str, most: int = 32) -> str:
    """A user's text, fit to be drawn."""
    return "".join(map(_drawable, shortened(text, most)))


def legible_names(names: Iterable[str]) -> list[str]:
    """Of classes, each unlike the others."""
    return ["".join(map(_drawable, name)) for name in distinctly_shortened(names, 36)]


def inches(text: str, points: float) -> float:
    """About how wide it is drawn."""
    return (
        sum(1.05 if ord(character) > 0x2E7F else 0.72 if character.isupper() else 0.6 for character in text)
        * points
        / 72
    )
