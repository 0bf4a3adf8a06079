"""A model that was fitted to examples, as a controller."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from controllers.controller import Controller
from learners.explanation import Explanation
from worlds.arrays import Bools, Floats
from worlds.spec import Channel, Spec
from worlds.world import Percept

if TYPE_CHECKING:
    from learners.imitator import Imitator


class Fitted(Controller):
    """Does the nearest thing to the model's answer that the world allows."""

    def __init__(self, imitator: "Imitator", spec: Spec) -> None:
        self._imitator, self._spec = imitator, spec

    def act(self, percept: Percept) -> Floats:
        return nearest_allowed(self._imitator.predict(percept.values), self._spec, percept.legal)

    def explain(self, percept: Percept) -> Explanation:
        spec = self._spec
        return self._imitator.explain(percept.values[0], spec.sense_names, spec.action_names)


class Reordered(Controller):
    """Shows a controller the senses in the order of the table that it learned from."""

    def __init__(self, inner: Controller, columns: list[int]) -> None:
        self._inner, self._columns = inner, columns

    def act(self, percept: Percept) -> Floats:
        return self._inner.act(percept._replace(values=percept.values[:, self._columns]))

    def explain(self, percept: Percept) -> Explanation:
        why = self._inner.explain(percept._replace(values=percept.values[:, self._columns]))
        pairs = sorted(zip(self._columns, why.example, strict=False))
        return replace(why, example=tuple(value for _, value in pairs))


class TwoWay(Reordered):
    """For a model that answers 0 for the low end of a lone action's range, and 1 for the high."""

    def __init__(self, inner: Controller, columns: list[int], action: Channel) -> None:
        super().__init__(inner, columns)
        self._action = action

    def act(self, percept: Percept) -> Floats:
        return np.where(super().act(percept) > 0.5, self._action.high, self._action.low)


def nearest_allowed(wanted: Floats, spec: Spec, legal: Bools | None) -> Floats:
    """The actions within range or, where some choices are forbidden, the nearest legal ones."""
    if legal is None:
        low, high = spec.action_range
        return np.minimum(np.maximum(wanted, low), high)
    choices = np.array(spec.choices, dtype=float)
    actions: Floats = choices[np.where(legal, abs(choices - wanted), np.inf).argmin(axis=1), None]
    return actions
