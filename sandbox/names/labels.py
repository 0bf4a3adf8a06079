"""Names and fingerprints for what a Python caller passes in place of a name."""

import hashlib
import inspect
import pickle
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import cloudpickle

from controllers.running.scripts import Script
from worlds.documents import is_written_out
from worlds.errors import InputError

BEFORE_SETTING = r",(?=\s*[\w.-]+\s*=)"  # Other commas are parts of names and values.
NAME = re.compile(r"\s*name\s*=(.*)", re.DOTALL)
# The random name that cloudpickle gives a script's class, which is another in each process.
CLASS_ID = re.compile(rb"(?<=\x8c\x20)[0-9a-f]{32}(?=\x94Nt)")


def label_of(thing: Any) -> str:
    if is_written_out(thing):
        from worlds.loading import WRITTEN_OUT  # It imports every world, and `train` needs none.

        return WRITTEN_OUT
    if isinstance(thing, str | Path):
        return str(thing)
    if hasattr(type(thing), "get_params"):
        return " ".join(repr(thing).split())
    return str(getattr(thing, "__name__", None) or getattr(thing, "learner", type(thing).__name__))


def split_name(text: str) -> tuple[str, str]:
    """The name that `tree,name=Small` is shown by, and the text without it."""
    first, *settings = re.split(BEFORE_SETTING, text)
    named = {each: match[1].strip() for each in settings if (match := NAME.fullmatch(each))}
    if not named:
        return text, text
    name, *more = named.values()
    if more or not name:
        raise InputError(f"{text}: give one name, like name=Small.")
    return name, ",".join([first, *(each for each in settings if each not in named)])


def readable(name: str) -> str:
    """`name`, with an escape for each byte of a file name that is not UTF-8."""
    return name.encode(errors="backslashreplace").decode()


def by_label(things: Iterable[Any], taken: dict[str, Any] | None = None) -> dict[str, Any]:
    """Each thing once, under its own label or, in a dict, under its key.

    Different things that share a label, here or in `taken`, are numbered.
    """
    taken, found = {} if taken is None else taken, {}
    for name, given in _named(things):
        thing = str(given) if isinstance(given, Path) else given
        labels = (name if number == 1 else f"{name} #{number}" for number in count(1))
        label = next(label for label in labels if taken.setdefault(label, thing) == thing)
        found[label] = thing
    return found


def _named(things: Iterable[Any]) -> Iterator[tuple[str, Any]]:
    for thing in things:
        if isinstance(thing, Mapping):
            yield from ((str(name), value) for name, value in thing.items())
        elif isinstance(thing, str):
            yield split_name(thing)
        else:
            yield label_of(thing), thing


def digest_of(source: Any) -> str | None:
    """A fingerprint of what the user brought: a script, a file or an object. None for a name."""
    if source is None or isinstance(source, str):
        return None
    if isinstance(source, Script):
        return source.digest
    if isinstance(source, Path):
        return hashlib.sha256(source.read_bytes()).hexdigest()
    try:
        content = CLASS_ID.sub(b"", cloudpickle.dumps(source))
    except (TypeError, pickle.PicklingError):
        return uuid.uuid4().hex  # It cannot be recognised again, so its job cannot be resumed.
    with suppress(OSError, TypeError):  # An importable class or function pickles as its name only.
        code = source if hasattr(source, "__name__") else type(source)
        content += inspect.getsource(code).encode()
    return hashlib.sha256(content).hexdigest()
