"""Rows laid out for reading, the same in the terminal, a notebook and a report."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sandbox.results.rows import Row, whose


@dataclass(frozen=True)
class Table:
    """Plain text in cells; whoever shows it does the escaping."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def number(value: float | None, decimals: int = 3, *, trim: bool = False) -> str:
    """At most `decimals`, and fewer for a large value. With `trim`, a whole number has none."""
    if value is None or math.isnan(value):
        return "–"
    size = abs(value)
    if size >= 1000 or (trim and size % 1 == 0):
        decimals = 0
    elif size >= 2:
        decimals = min(decimals, 1 if size >= 10 else 2)
    return f"{value:z,.{decimals}f}"


def with_interval(value: float | None, low: float | None, high: float | None) -> str:
    if low is None and high is None:
        return number(value)
    return f"{number(value)} [{number(low)}, {number(high)}]"


def tabulate(rows: Iterable[Row]) -> list[Table]:
    """A table for each study table, or else for each world."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        numbered = row.table and any(character.isdigit() for character in row.table)
        title = f"Table {row.table}" if numbered else row.table or row.world
        if row.tested_in not in (None, row.world):
            title = f"{title}, tested in {row.tested_in}"
        groups.setdefault(title + whose(row.team), []).append(row)
    return [table for title, group in groups.items() for table in _tables(title, group)]


def tables_html(tables: Sequence[Table]) -> str:
    from jinja2 import Environment, FileSystemLoader

    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    return templates.get_template("tables.html").render(tables=tables)


def _tables(title: str, rows: list[Row]) -> list[Table]:
    if any(row.verdict for row in rows):
        return [_beside_published(title, rows)]
    worlds: dict[str, list[Row]] = {}
    for row in rows:
        worlds.setdefault(row.world, []).append(row)
    if len({frozenset(row.metric for row in own) for own in worlds.values()}) == 1:
        return [_by_metric(title, rows)]
    return [_by_metric(f"{title}: {world}", own) for world, own in worlds.items()]


def _by_metric(title: str, rows: list[Row]) -> Table:
    metrics = list(dict.fromkeys(row.metric for row in rows))
    keys = _key_columns(rows)
    lines: dict[tuple[str, ...], dict[str, str]] = {}
    for row in rows:
        line = lines.setdefault(_key_cells(row, keys), {})
        # One sample is no mean, so a count such as a lone run's evaluations stays whole.
        is_alone = row.n == 1 and row.low is None
        line[row.metric] = number(row.value, trim=True) if is_alone else _measured(row)
    cells = [[*key, *(line.get(metric, "") for metric in metrics)] for key, line in lines.items()]
    return Table(title, [*keys, *metrics], cells)


def _beside_published(title: str, rows: list[Row]) -> Table:
    keys = _key_columns(rows)
    cells = [
        [
            *_key_cells(row, keys),
            row.metric,
            _published(row),
            _measured(row),
            row.verdict or "",
        ]
        for row in rows
    ]
    return Table(title, [*keys, "metric", "published", "measured", "verdict"], cells)


def _measured(row: Row) -> str:
    return with_interval(row.value, row.low, row.high)


def _published(row: Row) -> str:
    if row.margin > 0.005:  # Anything less only allows for the last printed digit.
        return f"{number(row.published)} ± {number(row.margin)}"
    return number(row.published)


def _key_columns(rows: list[Row]) -> list[str]:
    """The controller, and whatever else differs between the rows."""
    worlds = ["world"] if len({row.world for row in rows}) > 1 else []
    sizes = ["examples"] if len({row.examples for row in rows} - {None}) > 1 else []
    return [*worlds, "controller", *sizes]


def _key_cells(row: Row, keys: list[str]) -> tuple[str, ...]:
    return tuple(str(getattr(row, key) or "") for key in keys)
