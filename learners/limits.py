"""Checks on a learner's settings, with messages that say what would do."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any

MAX_EPOCHS = 10**7


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest of the `known` names, or else all of them."""
    names = {name.lower(): name for name in known}
    if nearest := get_close_matches(word.lower(), names, n=1):
        return f"Did you mean '{names[nearest[0]]}'?"
    return f"Choose from: {', '.join(names.values())}."


def check_whole(name: str, value: Any, least: int, most: int) -> None:
    if not (_is_a(Integral, value) and least <= value <= most):
        raise _refusal(name, f"a whole number from {least:,} to {most:,}", value)


def check_positive(name: str, value: Any, below: float = 1e9) -> None:
    if not (_is_a(Real, value) and 0 < value < below):
        raise _refusal(name, f"a number above 0 and below {below:g}", value)


def check_share(name: str, value: Any) -> None:
    if not (_is_a(Real, value) and 0 <= value < 1):
        raise _refusal(name, "a number of at least 0 and below 1", value)


def check_flag(name: str, value: Any) -> None:
    if not (_is_a(Integral, value) or isinstance(value, bool)) or value not in (0, 1):
        raise _refusal(name, "true or false", value)


def _is_a(kind: type, value: Any) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)


def _refusal(name: str, wanted: str, value: Any) -> ValueError:
    return ValueError(f"{name} must be {wanted}, got {value!r:.60}.")
