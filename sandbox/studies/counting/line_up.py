"""From the learners that a user names to checked ones, before any work is done."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from learners.hidden_units.network import Parameters
from sandbox.choices import Choice
from worlds.errors import InputError, suggest
from worlds.settings import check

LearnerT = TypeVar("LearnerT", bound=Parameters)


def build(choices: Iterable[Choice], kinds: Mapping[str, type[LearnerT]]) -> dict[str, LearnerT]:
    """The learners by label."""
    return {choice.label: _build(choice, kinds) for choice in choices}


def _build(choice: Choice, kinds: Mapping[str, Any]) -> Any:
    if choice.name not in kinds:
        raise InputError(f"'{choice.name}' is not a rule here. {suggest(choice.name, kinds)}")
    kind = kinds[choice.name]
    for key, value in choice.settings.items():
        if key not in kind.model_fields:
            hint = suggest(key, kind.model_fields)
            raise InputError(f"{choice.label}: {key} is not a setting of {choice.name}. {hint}")
        if isinstance(value, bool):
            raise InputError(f"{choice.label}: {key} must be a number, got {value}")
    return check(kind, choice.settings, lambda _: choice.label)


@contextmanager
def watching(label: str) -> Iterator[None]:
    """Stop the study if a learner's weights blow up, as its errors then mean nothing."""
    try:
        yield
    except FloatingPointError as error:
        raise InputError(f"{label}: learning blew up ({error}). Try smaller values.") from None
