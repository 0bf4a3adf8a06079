"""Finding a table's header among the titles and notes above it."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import NamedTuple


class Header(NamedTuple):
    row: int  # counted from 1
    titles: list[str]  # as they are written
    score: tuple[int, int]  # how many of the names were expected, and how many there are


def find_header(rows: Iterable[list[str]], expected: Collection[str]) -> Header | None:
    """The row of two or more words with the most `expected` names, or else with the most names."""
    filled = [(number, cells) for number, cells in enumerate(rows, 1) if "".join(cells).strip()]
    candidates = []
    for (number, cells), (_, below) in pairwise([*filled, (0, [])]):
        if _holds_numbers(cells):
            continue
        names = [heading(cell) for cell in cells]
        # In a table of words, an expected name may be only a value.
        known = sum(name in expected for name in names) if _holds_numbers(below) else 0
        candidates.append(
            Header(number, [cell.strip() for cell in cells], (known, sum(map(bool, names))))
        )
    best = max(candidates, key=lambda header: header.score, default=None)
    return best if best and best.score > (0, 1) else None


def numbered(count: int) -> list[str]:
    """Names for the columns of a table that has no header."""
    return [f"column{number + 1}" for number in range(count)]


def heading(cell: str) -> str:
    """A column's name in lower case, with underscores for inner spaces."""
    words = re.sub(r"^([a-z])[\s_]+(\d+)$", r"\1\2", cell.strip().lower())  # "V 1" is v1
    return "_".join(words.replace("-", " ").split())


def word_key(word: str) -> str:
    """What the spellings of one word share. In a short code, such as `Aa`, case is kept."""
    plain = unicodedata.normalize("NFKC", word)
    return plain.casefold().removesuffix(".") if len(plain) > 2 else plain


def to_number(cell: str) -> float:
    """The number in a cell, with a decimal point or comma; NaN if there is none."""
    try:
        return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-").replace("_", "?"))
    except ValueError:
        return math.nan


def _holds_numbers(cells: list[str]) -> bool:
    return not all(math.isnan(to_number(cell)) for cell in cells)
