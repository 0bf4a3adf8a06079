"""A table of text as spreadsheets really save it, with errors that name the row and column."""

import csv
import io
import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np

from worlds.arrays import Floats
from worlds.errors import InputError
from worlds.text import read_text

MAX_MEGABYTES = 200
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_TITLE_ROWS = 50
SEPARATORS = ",;\t|"
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")  # 1,234: a fraction, or over a thousand?


@dataclass(frozen=True)
class Sheet:
    path: Path
    header: list[str]  # lower case, with underscores for inner spaces
    rows: list[list[str]]  # each as long as the header
    row_numbers: list[int]  # as a spreadsheet shows them

    @classmethod
    def read(cls, path: Path, expected: Collection[str] = ()) -> Self:
        """Read the rows under the header, which is known by any of the `expected` names."""
        text = read_text(path, MAX_MEGABYTES)
        if max(text.count("\n"), text.count("\r")) > MAX_ROWS + MAX_TITLE_ROWS:
            raise InputError(f"{path}: has more than the limit of {MAX_ROWS:,} rows.")
        separator, start, header = _find_header(text, path, expected)
        swallowed = re.compile(rf"[\r\n][-\d.,]+[{separator}]")  # a row of data inside a cell
        rows, numbers = [], []
        for number, cells in islice(_records(text, separator, path), start, None):
            if any(cells[len(header) :]):
                raise InputError(
                    f"{path}, row {number}: has {len(cells)} cells under {len(header)} headings. "
                    "Look for a stray separator, or decimal commas in a comma-separated file."
                )
            if swallowed.search("\0".join(cells)):
                raise InputError(
                    f"{path}, row {number}: has an open quote that runs into later rows."
                )
            repeats_header = heading(cells[0]) == header[0] and _headings(cells) == header
            if any(cells) and not repeats_header:
                rows.append((cells + [""] * len(header))[: len(header)])
                numbers.append(number)
        if not rows:
            raise InputError(f"{path}: has a header but no rows of data.")
        return cls(path, header, rows, numbers)

    @classmethod
    def of(cls, columns: Mapping[Any, Sequence[Any]]) -> Self:
        """A table that is already in memory."""
        rows = [[str(cell) for cell in row] for row in zip(*columns.values(), strict=True)]
        if not rows:
            raise InputError("The table has no rows of data.")
        return cls(Path("table"), _headings(list(map(str, columns))), rows, list(range(len(rows))))

    def column(self, name: str) -> list[str]:
        if self.header.count(name) > 1:
            raise InputError(f"{self.path}: has two columns called {name}. Remove or rename one.")
        index = self.header.index(name)
        return [row[index] for row in self.rows]

    def numbers(self, names: Sequence[str]) -> Floats:
        """The named columns (rows, names), every cell of which must be a finite number."""
        columns = {name: self.column(name) for name in names}
        self._refuse_unclear_commas(columns)
        values = np.array([[to_number(cell) for cell in cells] for cells in columns.values()]).T
        for row, index in np.argwhere(~np.isfinite(values))[:1]:
            cell = columns[names[index]][row]
            fault = f"{cell!r:.40} is not a number" if cell else "is empty"
            raise self.error(row, names[index], f"{fault}. Put a number there or delete the row.")
        return np.ascontiguousarray(values)

    def error(self, row: int, name: str, fault: str) -> InputError:
        return InputError(f"{self.path}, row {self.row_numbers[row]}, column {name}: {fault}")

    def _refuse_unclear_commas(self, columns: dict[str, list[str]]) -> None:
        """1,234 is taken as a fraction only if the other cells show that commas are decimal."""
        commas = [
            (row, name, cell)
            for name, cells in columns.items()
            for row, cell in enumerate(cells)
            if "," in cell
        ]
        unclear = [place for place in commas if THOUSANDS.fullmatch(place[2])]
        if unclear and (
            len(unclear) == len(commas) or any("." in "".join(cells) for cells in columns.values())
        ):
            row, name, cell = unclear[0]
            readings = f"{cell.replace(',', '.')} or {cell.replace(',', '')}"
            raise self.error(row, name, f"'{cell}' could mean {readings}. Write one of those.")


def to_number(cell: str) -> float:
    """The number in a cell, with a decimal point or comma; NaN if there is none."""
    try:
        return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-").replace("_", "?"))
    except ValueError:
        return math.nan


def _find_header(text: str, path: Path, expected: Collection[str]) -> tuple[str, int, list[str]]:
    """The separator, row number and names of the early row that looks most like a header."""
    opening = text[: 10**6]
    best, best_score = (",", 0, [""]), (0, 1)
    for separator in SEPARATORS:
        early = [
            row for row in islice(_records(opening, separator, path), MAX_TITLE_ROWS) if any(row[1])
        ]
        for (number, cells), (_, below) in pairwise([*early, (0, [])]):
            if len(cells) > MAX_COLUMNS:
                raise InputError(f"{path}: has more than the limit of {MAX_COLUMNS:,} columns.")
            names = _headings(cells)
            # In a table of words, an expected name may be only a value.
            known = sum(name in expected for name in names) * _holds_numbers(below)
            score = known, sum(map(bool, names))
            if score > best_score and not _holds_numbers(cells):
                best, best_score = (separator, number, names), score
    if not best[1]:
        fault = "has no header row" if text.strip() else "is empty"
        raise InputError(f"{path}: {fault}. It should begin with column names, like v1,v2,d1,d2.")
    return best


def _holds_numbers(cells: list[str]) -> bool:
    return not all(math.isnan(to_number(cell)) for cell in cells)


def _records(text: str, separator: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, start=1):
            yield number, [cell.strip() for cell in cells] or [""]
    except csv.Error as error:
        raise InputError(
            f"{path}, line {reader.line_num}: {error}. Look for an open quote."
        ) from None


def _headings(cells: list[str]) -> list[str]:
    return [heading(cell) for cell in cells]


def heading(cell: str) -> str:
    words = re.sub(r"^([a-z])[\s_]+(\d+)$", r"\1\2", cell.lower())  # "V 1" is v1
    return "_".join(words.replace("-", " ").split())
