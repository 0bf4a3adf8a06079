"""The one exception for a user's mistake."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral


class InputError(ValueError):
    """A mistake that the user can mend. The message names the place, the cause and the fix."""


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest of the `known` names, or else all of them."""
    names = {name.lower(): name for name in known}
    if nearest := get_close_matches(word.lower(), names, n=1):
        return f"Did you mean '{names[nearest[0]]}'?"
    return f"Choose from: {', '.join(names.values())}."


def check_count(name: str, count: object, most: int) -> None:
    if not (isinstance(count, Integral) and 1 <= int(count) <= most):
        raise InputError(f"{name} must be a whole number from 1 to {most:,}, got {count!r:.40}")
