"""Figures in the shared look. They use no pyplot, and so need no display."""

import warnings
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
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.hashsalt": "animat",  # or else the ids in a file are random
}


@contextmanager
def chart(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (9, 3.6), **options: Any
) -> Iterator[tuple[Figure, Any]]:
    """A figure and its (rows, columns) array of axes. Draw inside the block."""
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=size, layout="constrained")
        yield figure, figure.subplots(rows, columns, squeeze=False, **options)


def save_chart(figure: Figure, file: Any, **options: Any) -> None:
    """Save a figure. Its first layout is kept, so that it is the same in every format."""
    with mpl.rc_context(STYLE), warnings.catch_warnings():
        # A name in Chinese, say, is boxes in a chart, but whole in the tables beside it.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(file, **options)
        figure.set_layout_engine(None)


def legend_below(figure: Figure) -> None:
    """One legend for all the panels, in as many columns as its longest entry leaves room for."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    if entries:
        inches = 0.7 + 0.075 * max(map(len, entries))
        columns = max(int(figure.get_figwidth() / inches), 1)
        figure.legend([*entries.values()], [*entries], loc="outside lower center", ncols=columns)


def colour(index: int) -> str:
    return style.SERIES[index % len(style.SERIES)]


def line_style(index: int) -> dict[str, Any]:
    """Colour and dashes that keep many lines apart."""
    return {"color": colour(index), "linestyle": DASHES[index // len(style.SERIES) % len(DASHES)]}


def dashed_style(index: int) -> dict[str, Any]:
    """Dashes as well as colours, since curves that stay at zero lie on top of each other."""
    return {"color": colour(index), "linestyle": DASHES[index % len(DASHES)]}


def log_scale(axis: Any) -> None:
    """Make an x or y axis logarithmic, with plain numbers on its ticks."""
    axis.axes.set(**{f"{axis.axis_name}scale": "log"})
    axis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axis.set_minor_formatter("")
