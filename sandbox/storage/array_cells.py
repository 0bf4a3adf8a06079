"""Cells that hold a printed array, as a log has when an observation is written whole."""

import math
import re
from collections.abc import Sequence

from sandbox.storage.headers import to_number

# As lists, tuples, NumPy and PyTorch print them. An interval such as (0, 5] is a word.
ARRAY = re.compile(r"[\w(]*\[[\[\s]*[-+]?[\d.]+(e[-+]?\d+)?([\s,][^\]]*)?\].*|\(.*\d,.*\)", re.S)
WRAPPING = re.compile(r"dtype=[\w.]+|[A-Za-z_][\w.]*\(|\{\}|[\[\](),]")


def are_arrays(cells: Sequence[str]) -> bool:
    """Whether most of the cells hold one."""
    return sum(bool(ARRAY.fullmatch(cell)) for cell in cells) > len(cells) / 2


def unpack(cell: str) -> list[float]:
    """The numbers in a printed array. None at all, if any is missing or left out with `...`."""
    numbers = [to_number(part) for part in WRAPPING.sub(" ", cell).split()]
    return numbers if all(map(math.isfinite, numbers)) else []
