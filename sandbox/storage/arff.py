"""Weka's ARFF files."""

import io
import re
from pathlib import Path
from typing import TYPE_CHECKING

from worlds.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

OPENING = re.compile(r"\s*(%.*\s+)*+@relation\b", re.IGNORECASE)


def is_arff(text: str) -> bool:
    return bool(OPENING.match(text))


def read_arff(text: str, path: Path) -> tuple["pd.DataFrame", list[str]]:
    """The cells, by line number, and their names. Nominal values are words, even if digits."""
    import pandas as pd
    from scipy.io import arff

    lines = {number: line.strip() for number, line in enumerate(text.splitlines(), 1)}
    lines = {number: line for number, line in lines.items() if line and line[0] != "%"}
    try:
        # SciPy holds nominal values as ASCII, so other letters pass through it as escapes.
        plain = "\n".join(lines.values()).encode("unicode_escape").replace(b"\\n", b"\n")
        records, header = arff.loadarff(io.StringIO(plain.replace(b"\\t", b"\t").decode()))
    except (arff.ArffError, ValueError, NotImplementedError, IndexError, StopIteration) as error:
        fault = {IndexError: "a row is too short", StopIteration: "it has no @data line"}
        raise InputError(
            f"{path}: is not readable as ARFF: {fault.get(type(error), error)!s:.200}. "
            "Mend that, or save it as CSV."
        ) from None
    cells = pd.DataFrame(records, index=list(lines)[len(lines) - len(records) :])
    for name, kind in zip(header.names(), header.types(), strict=True):
        if kind == "nominal":
            words = cells[name].str.decode("unicode_escape")
            cells[name] = words.where(words != "?").astype("category")
    names = [name.encode().decode("unicode_escape") for name in header.names()]
    return cells.set_axis(range(len(names)), axis=1), names
