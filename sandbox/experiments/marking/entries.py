"""Which of the files that a class handed in are entries. None of them is run to find out."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from controllers.user.scripts import MAX_MEGABYTES
from sandbox.jobs.folders import LOCK
from worlds.errors import InputError
from worlds.text import read_bytes

CLUTTER = ("__pycache__", "__MACOSX", "site-packages")
MISTAKEN = (".ipynb", ".zip", ".py.txt")  # what is handed in by mistake for a .py file
IMPORT = re.compile(r"^\s*(?:from\s+(\w+)|import\s+([^#\r\n]+))", re.MULTILINE)


class HandIns(NamedTuple):
    entries: list[Path]  # files, and any student's folder that has none
    others: list[Path]  # files in a student's folder that are neither its entry nor imported


def find_hand_ins(paths: Iterable[Path], function: str) -> HandIns:
    """A file that is named is an entry. A folder holds entries, or a folder for each student."""
    entries: list[Path] = []
    files: list[Path] = []
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder. Check the name.")
        if not path.is_dir():
            entries.append(path)
            continue
        if path.name in CLUTTER:  # as `class/*` may name them
            continue
        inside = sorted(each for each in path.iterdir() if not _is_clutter(each))
        loose = [each for each in inside if _is_python(each)]
        folders = {each: list(_python_files(each)) for each in inside if each.is_dir()}
        found = _without_helpers(loose, function)
        for folder, own in folders.items():
            if own:
                definers = [file for file in own if _defines(file, function)]
                candidates = _without_helpers(own, function)
                found += definers if len(definers) == 1 else candidates
                files += candidates
            elif any(folders.values()):
                found.append(folder)
        mistaken = [each for each in inside if each.name.lower().endswith(MISTAKEN)]
        entries += sorted(found + mistaken) or [path]
    if all(entry.is_dir() for entry in entries):
        place = f"{entries[0]}: holds" if entries else "There are"
        raise InputError(f"{place} no .py files to rank. Give files, or folders that hold them.")
    unique = {os.path.abspath(entry): entry for entry in reversed(entries)}  # noqa: PTH100
    others = [file for file in dict.fromkeys(files) if file not in entries]
    return HandIns(list(unique.values())[::-1], others)


def _is_clutter(path: Path) -> bool:
    """Hidden things, caches, virtual environments and our own result folders."""
    is_made = any(os.path.exists(path / sign) for sign in ("pyvenv.cfg", LOCK))  # noqa: PTH110
    return path.name.startswith(".") or path.name in CLUTTER or is_made


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py" and not path.is_dir()


def _python_files(top: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(top):
        inner[:] = sorted(name for name in inner if not _is_clutter(Path(folder, name)))
        files = (Path(folder, name) for name in sorted(names))
        yield from (file for file in files if _is_python(file) and not _is_clutter(file))


def _without_helpers(files: list[Path], function: str) -> list[Path]:
    """All but those which another imports, and which do not define the function themselves."""
    imported = {
        file.parent / name
        for file in files
        for match in IMPORT.findall(_text(file))
        for name in re.findall(r"\w+", " ".join(match))
        if name != file.stem
    }
    return [
        file for file in files if file.with_suffix("") not in imported or _defines(file, function)
    ]


def _defines(file: Path, function: str) -> bool:
    """Judged from the text, so that it also holds of a file with a syntax error."""
    name = re.escape(function)
    pattern = rf"\b(def|class|import)\s+{name}\b|^{name}\s*=|^class .*\bController\):"
    return re.search(pattern, _text(file), re.MULTILINE) is not None


def _text(file: Path) -> str:
    try:
        content = read_bytes(file, MAX_MEGABYTES) if file.is_file() else b""
    except InputError:  # Its own process will say why.
        return ""
    return content.decode("utf-8-sig", "replace")
