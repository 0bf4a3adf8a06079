"""Writing files so that nothing is lost: whole or not at all, and never over another unasked."""

import csv
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from worlds.errors import InputError


def claim(path: Path, force: bool = False) -> None:
    """Refuse a path that cannot or should not be written. Call it before long work."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder. Give a file name.")
    if path.exists() and not force:
        raise InputError(f"{path}: already exists. Choose another name, or add --force.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{path}: cannot be written, as {folder} is not a writable folder.")


def free_name(stem: str, suffix: str) -> Path:
    """The first of STEM-1, STEM-2 and so on that no file has."""
    names = (Path(f"{stem}-{number}{suffix}") for number in count(1))
    return next(name for name in names if not name.exists())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path, with the same suffix, that becomes `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.stem}.{os.getpid()}.part{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_csv(path: Path, records: Iterable[Mapping[str, Any]]) -> None:
    """One line for each record, under the union of their keys."""
    records = list(records)
    columns = list(dict.fromkeys(key for record in records for key in record))
    with replacing(path) as draft, draft.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(map(cell, columns))
        writer.writerows([cell(record.get(key)) for key in columns] for record in records)


def cell(value: Any) -> Any:
    """Quote text that a spreadsheet would otherwise run as a formula."""
    formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if formula else value
