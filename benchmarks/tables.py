"""Figures, and their tables in Markdown."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Figure(NamedTuple):
    """One cell of a table, with what we aim for: `least` for a rate, or `most` for a cost."""

    table: str  # the heading of its first column
    row: str
    column: str
    value: float
    least: float | None = None
    most: float | None = None

    @property
    def gap(self) -> float:
        """How many times faster it would have to be to meet its aim, or 0 if it has none."""
        return self.value / self.most if self.most else (self.least or 0) / self.value


def tables(figures: Sequence[Figure]) -> str:
    """The figures without their aims, as the manual gives them."""
    parts = []
    for title in dict.fromkeys(each.table for each in figures):
        cells = {(each.row, each.column): each.value for each in figures if each.table == title}
        rows, columns = (dict.fromkeys(names) for names in zip(*cells, strict=True))
        lines = [[row, *(_number(cells.get((row, column))) for column in columns)] for row in rows]
        parts.append(_markdown([title, *columns], lines))
    return "\n\n".join(parts)


def gaps(figures: Iterable[Figure]) -> str:
    """The figures that have aims, the furthest behind first."""
    aimed = sorted((each for each in figures if each.gap), key=lambda each: -each.gap)
    lines = [
        [each.row, each.column, *map(_number, (each.value, each.least or each.most, each.gap))]
        for each in aimed
    ]
    return _markdown(["Work", "Measure", "Measured", "Aim", "Gap"], lines)


def _markdown(headings: list[str], lines: list[list[str]]) -> str:
    return "\n".join(
        f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *lines]
    )


def _number(value: float | None) -> str:
    """Two significant digits, which is all that timing can bear."""
    return "" if value is None else f"{float(f'{value:.2g}'):,.10g}"
