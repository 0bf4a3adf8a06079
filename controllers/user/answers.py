"""What users' code returns, checked and turned into actions."""

from collections.abc import Mapping, Set
from itertools import compress
from typing import Any

import numpy as np

from worlds.arrays import Bools, Floats
from worlds.errors import suggest
from worlds.spec import Spec


class WrongAnswer(ValueError):
    """An answer that is no action, and its row."""

    def __init__(self, row: int, answer: Any, fault: str) -> None:
        super().__init__(f"returned {answer!r:.80}, but {fault}")
        self.row = row
        self.asked = f"was given {answer!r:.80}, but {fault.replace('must return', 'needs')}"


def as_actions(answers: list[Any] | Floats, spec: Spec, legal: Bools | None) -> Floats:
    """An answer for each robot as actions (n, actions), not yet clipped, or a `WrongAnswer`."""
    try:  # All at once, unless one needs a closer look.
        rows = [in_order(row, spec) for row in answers] if type(answers[0]) is dict else answers
        actions = np.array(rows)
        actions = actions[:, None] if actions.ndim == 1 else actions
        if spec.actuated and (rest := _left_out(actions.shape[1], spec)):
            actions = np.hstack([actions, np.tile(rest, (len(actions), 1))])
        is_right = actions.dtype.kind in "biuf" and actions.shape[1:] == (len(spec.actions),)
        if is_right and legal is not None:
            is_right = bool(((actions == spec.choices) & legal).any(axis=1).all())
        if is_right and not np.count_nonzero(np.isnan(actions)):
            return actions.astype(float, copy=False)
    except Exception:
        pass
    actions = np.empty((len(answers), len(spec.actions)))
    for row, answer in enumerate(answers if isinstance(answers, list) else answers.tolist()):
        choices = None if legal is None else list(compress(spec.choices, legal[row]))
        try:
            actions[row] = _checked(answer, spec, choices)
        except ValueError as fault:
            raise WrongAnswer(row, answer, str(fault)) from None
    return actions


def in_order(named: Mapping[Any, Any], spec: Spec) -> list[Any]:
    """A dict's values in the order of the actions. What it leaves out is at rest."""
    values = dict(zip(spec.action_names, spec.rest.tolist(), strict=True)) | dict(named)
    if len(values) > len(spec.actions):
        unknown = str(list(values)[len(spec.actions)])
        for action in spec.actions:
            if unknown == action.label:
                raise ValueError(f"'{unknown}' is only the viewer's label. Write '{action.name}'")
        raise ValueError(f"'{unknown:.40}' is not an action. {suggest(unknown, spec.action_names)}")
    return list(values.values())


def _left_out(given: int, spec: Spec) -> list[float]:
    """The resting actions that follow so many `given` ones, which must include the drive's."""
    return list(spec.rest[given:]) if given >= len(spec.actions) - spec.actuated else []


def _checked(answer: Any, spec: Spec, legal: list[float] | None) -> list[float]:
    """One answer as numbers, or a `ValueError` that says what is wrong with it."""
    names = spec.action_names
    answer = in_order(answer, spec) if isinstance(answer, Mapping) else answer
    try:
        is_series = np.iterable(answer) and not isinstance(answer, Set)
        # Adding to a number refuses text, which float() alone would read.
        numbers = [float(number + 0.0) for number in (answer if is_series else [answer])]
    except (TypeError, OverflowError):
        numbers = []
    numbers += _left_out(len(numbers), spec)
    if len(numbers) != len(names):
        wanted = "one number" if len(names) == 1 else f"{len(names)} numbers"
        raise ValueError(f"must return {wanted}: {', '.join(names)}")
    for name in compress(names, np.isnan(numbers)):
        raise ValueError(f"{name} must be a number. Look for a division by zero")
    if legal is not None and numbers[0] not in legal:
        raise ValueError(f"the legal choices now are {legal}")
    return numbers
