"""Figures in the shared look. They use no pyplot, and so need no display."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure

from sandbox import style

MARKERS = "osD^vP*X<>h"
DASHES = ("-", "--", ":", "-.")
STYLE: Any = {
    "font.family": style.FONT,
    "font.size": 9,
    "text.color": style.INK,
    "text.parse_math": False,  # a dollar sign in a user's name is only a dollar sign
    "axes.prop_cycle": cycler("color", style.SERIES),
    "axes.edgecolor": style.GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.axisbelow": True,
    "grid.color": style.FAINT,
    "legend.frameon": False,
}


@contextmanager
def chart(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (9, 3.6), **options: Any
) -> Iterator[tuple[Figure, Any]]:
    """A figure and its (rows, columns) array of axes. Draw inside the block."""
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=size, layout="constrained")
        yield figure, figure.subplots(rows, columns, squeeze=False, **options)


def colour(index: int) -> str:
    return style.SERIES[index % len(style.SERIES)]


def line_style(index: int) -> dict[str, Any]:
    """Colour and dashes that keep many lines apart."""
    return {"color": colour(index), "linestyle": DASHES[index // len(style.SERIES) % len(DASHES)]}


def log_scale(axis: Any) -> None:
    """Make an x or y axis logarithmic, with plain numbers on its ticks."""
    axis.axes.set(**{f"{axis.axis_name}scale": "log"})
    axis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axis.set_minor_formatter("")
