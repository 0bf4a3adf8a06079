"""Making and checking the learners that a user names, before any work is done."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from learners.settings import Parameters
from sandbox.names.choices import Choice
from worlds.errors import InputError, suggest

LearnerT = TypeVar("LearnerT", bound=Parameters)


def make_learners(
    choices: Iterable[Choice], kinds: Mapping[str, type[LearnerT]]
) -> dict[str, LearnerT]:
    """The learners by label."""
    learners = {}
    for choice in choices:
        if choice.name not in kinds:
            raise InputError(f"'{choice.name}' is not a rule here. {suggest(choice.name, kinds)}")
        learners[choice.label] = choice.checked(kinds[choice.name])
    return learners
