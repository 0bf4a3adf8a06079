"""What users' code returns, checked and turned into actions."""

from collections.abc import Mapping, Set
from itertools import compress
from typing import Any

import numpy as np

from worlds.arrays import Bools, Floats
from worlds.spec import Spec


class WrongAnswer(ValueError):
    """An answer that is no action, and its row."""

    def __init__(self, row: int, text: str) -> None:
        super().__init__(text)
        self.row = row


def as_actions(answers: list[Any] | Floats, spec: Spec, legal: Bools | None) -> Floats:
    """An answer for each robot as actions (n, actions), or else a `WrongAnswer`."""
    if (actions := _all_at_once(answers, spec, legal)) is not None:
        return actions
    actions = np.empty((len(answers), len(spec.actions)))
    for row, answer in enumerate(answers if isinstance(answers, list) else answers.tolist()):
        choices = None if legal is None else list(compress(spec.choices, legal[row]))
        try:
            actions[row] = _checked(answer, spec, choices)
        except ValueError as fault:
            raise WrongAnswer(row, f"returned {answer!r:.80}, but {fault}") from None
    return actions


def _all_at_once(answers: list[Any] | Floats, spec: Spec, legal: Bools | None) -> Floats | None:
    """All the answers at once as actions, or None if any needs a closer look."""
    try:
        actions = np.array(answers)
    except Exception:
        return None
    actions = actions[:, None] if actions.ndim == 1 else actions
    if actions.dtype.kind not in "biuf" or actions.shape[1:] != (len(spec.actions),):
        return None
    low, high = spec.action_range
    right = ((low <= actions) & (actions <= high)).all()
    if legal is not None:
        right &= ((actions == spec.choices) & legal).any(axis=1).all()
    return actions.astype(float) if right else None


def _checked(answer: Any, spec: Spec, legal: list[float] | None) -> list[float]:
    """One answer as numbers, or a `ValueError` that says what is wrong with it."""
    channels = spec.actions
    try:
        is_series = np.iterable(answer) and not isinstance(answer, Set | Mapping)
        # Adding to a number refuses text, which float() alone would read.
        numbers = [float(number + 0.0) for number in (answer if is_series else [answer])]
    except (TypeError, OverflowError):
        numbers = []
    if len(numbers) != len(channels):
        wanted = "one number" if len(channels) == 1 else f"{len(channels)} numbers"
        raise ValueError(f"must return {wanted}: {', '.join(spec.action_names)}")
    for number, channel in zip(numbers, channels, strict=True):
        name, low, high = channel.name, channel.low, channel.high
        if not low <= number <= high:
            raise ValueError(f"{name} must be a number from {low:g} to {high:g}")
    if legal is not None and numbers[0] not in legal:
        raise ValueError(f"the legal choices now are {legal}")
    return numbers
