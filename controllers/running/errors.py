"""Which code is the user's own, and its faults described by the line where they happened."""

import site
import sys
import sysconfig
import traceback
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from worlds.errors import suggest

PREFIX = "_animat_user_"  # of the names under which users' files run
PACKAGES = ("controllers", "learners", "sandbox", "worlds")
LIBRARY_FOLDERS = (
    *(Path(__file__).parents[2] / package for package in PACKAGES),
    *map(Path, (*site.getsitepackages(), site.getusersitepackages())),
    *(Path(sysconfig.get_path(name)) for name in ("stdlib", "scripts")),
)


@cache
def in_library(path: str) -> bool:
    """Whether a file is part of Python, of an installed library or of this program."""
    file = Path(path).absolute()
    return "site-packages" in file.parts or any(map(file.is_relative_to, LIBRARY_FOLDERS))


def is_own(namespace: Mapping[str, Any]) -> bool:
    """Whether these are the globals of a user's file or notebook."""
    name, file = str(namespace.get("__name__")), namespace.get("__file__")
    if name.startswith((PREFIX, "__main__")):
        return True
    if isinstance(file, str):
        return not in_library(file)
    return name not in sys.modules and "__builtins__" in namespace


def own_line(frames: Iterable[tuple[FrameType, int]], fallback: str) -> str:
    """The last line of the user's own code among `frames`."""
    place = fallback
    for frame, line in frames:
        if is_own(frame.f_globals) and not frame.f_code.co_filename.startswith("<string>"):
            place = f"{frame.f_code.co_filename}, line {line}"
    return place


def describe_error(error: BaseException, fallback: str) -> str:
    """An exception in words, at the innermost line of the user's own code that it passed."""
    frames = list(traceback.walk_tb(error.__traceback__))
    hint = _index_hint(frames) if isinstance(error, IndexError) else ""
    hint = _attribute_hint(error) if isinstance(error, AttributeError) else hint
    return f"{own_line(frames, fallback)}: {type(error).__name__}: {error}{hint}"


def _attribute_hint(error: AttributeError) -> str:
    """What there is instead, on a thing of ours that has no hints of its own, such as the map."""
    kind = type(error.obj)
    if kind.__module__.partition(".")[0] not in PACKAGES or hasattr(kind, "__getattr__"):
        return ""
    return f". {suggest(str(error.name), (name for name in dir(error.obj) if name[0] != '_'))}"


def _index_hint(frames: list[tuple[FrameType, int]]) -> str:
    """What the nearest `senses` can say about an index that is out of range."""
    values = (value for frame, _ in reversed(frames) for value in frame.f_locals.values())
    senses = next((each for each in values if hasattr(type(each), "_sizes_on_line")), None)
    return "" if senses is None else str(senses._sizes_on_line(*frames[-1]))


def definition(code: Any) -> str:
    """The file and line where a function, or an object's `__call__`, is written."""
    for function in (code, getattr(code, "steer", None), getattr(code, "__call__", None)):  # noqa: B004
        if compiled := getattr(function, "__code__", None):
            return f"{compiled.co_filename}, line {compiled.co_firstlineno}"
    return str(getattr(code, "__name__", code))
