"""From the learners that a user names to checked ones, before any work is done."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from learners.settings import Parameters
from sandbox.names.choices import Choice
from worlds.errors import InputError, suggest

LearnerT = TypeVar("LearnerT", bound=Parameters)


def make_learners(
    choices: Iterable[Choice], kinds: Mapping[str, type[LearnerT]]
) -> dict[str, LearnerT]:
    """The learners by label."""
    return {choice.label: _make_learner(choice, kinds) for choice in choices}


def _make_learner(choice: Choice, kinds: Mapping[str, type[LearnerT]]) -> LearnerT:
    if choice.name not in kinds:
        raise InputError(f"'{choice.name}' is not a rule here. {suggest(choice.name, kinds)}")
    return choice.checked(kinds[choice.name])


@contextmanager
def stop_on_divergence(label: str) -> Iterator[None]:
    """Stop the study if a learner's weights blow up, as its errors then mean nothing."""
    try:
        yield
    except FloatingPointError as error:
        raise InputError(f"{label}: learning blew up ({error}). Try smaller values.") from None
