"""Names and fingerprints for what a Python caller passes in place of a name."""

import hashlib
import inspect
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any

import cloudpickle


def listed(given: Any) -> list[Any]:
    """One thing or several, as a list."""
    return list(given) if isinstance(given, list | tuple) else [given]


def label_of(thing: Any) -> str:
    if isinstance(thing, str | Path):
        return str(thing)
    if hasattr(type(thing), "get_params"):
        return " ".join(repr(thing).split())
    return str(getattr(thing, "__name__", None) or getattr(thing, "learner", type(thing).__name__))


def by_label(things: Iterable[Any], taken: dict[str, Any] | None = None) -> dict[str, Any]:
    """Each thing once. Different things that share a label, here or in `taken`, are numbered."""
    taken, found = {} if taken is None else taken, {}
    for thing in things:
        thing = str(thing) if isinstance(thing, Path) else thing
        name = label_of(thing)
        labels = (name if number == 1 else f"{name} #{number}" for number in count(1))
        label = next(label for label in labels if taken.setdefault(label, thing) == thing)
        found[label] = thing
    return found


def digest_of(thing: Any) -> str:
    """A fingerprint of a function's or class's source, and of an object's state."""
    is_code = inspect.isroutine(thing) or inspect.isclass(thing)
    try:
        source = inspect.getsource(thing if is_code else type(thing))
    except (OSError, TypeError):
        source = ""
    closure = [cell.cell_contents for cell in getattr(thing, "__closure__", None) or ()]
    state = (closure, getattr(thing, "__defaults__", None)) if is_code else thing
    return hashlib.sha256(source.encode() + cloudpickle.dumps(state)).hexdigest()
