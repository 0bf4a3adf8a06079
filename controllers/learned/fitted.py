"""A model that was fitted to examples, as a controller."""

from typing import TYPE_CHECKING

import numpy as np

from controllers.controller import Controller
from learners.explanation import Explanation
from worlds.arrays import Bools, Floats
from worlds.spec import Spec
from worlds.world import Percept

if TYPE_CHECKING:
    from learners.imitator import Imitator


class Fitted(Controller):
    """Does the nearest thing to the model's answer that the world allows."""

    def __init__(self, imitator: "Imitator", spec: Spec, columns: list[int]) -> None:
        """`columns` are the places of the model's inputs among the world's senses."""
        self._imitator, self._spec = imitator, spec
        self._names = [spec.sense_names[column] for column in columns]
        self._columns = slice(None) if columns == sorted(columns) else columns

    def act(self, percept: Percept) -> Floats:
        wanted = self._imitator.predict(percept.values[:, self._columns])
        return nearest_allowed(wanted, self._spec, percept.legal)

    def explain(self, percept: Percept) -> Explanation:
        senses = percept.values[0, self._columns]
        return self._imitator.explain(senses, self._names, self._spec.action_names)


class TwoWay(Fitted):
    """For a model that answers 0 for the low end of a lone action's range, and 1 for the high."""

    def act(self, percept: Percept) -> Floats:
        low, high = self._spec.action_range
        return np.where(self._imitator.predict(percept.values[:, self._columns]) > 0.5, high, low)

    def explain(self, percept: Percept) -> Explanation:
        return self._imitator.explain(percept.values[0, self._columns], self._names, ["action"])


def nearest_allowed(wanted: Floats, spec: Spec, legal: Bools | None) -> Floats:
    """The actions within range or, where some choices are forbidden, the nearest legal ones."""
    if legal is None:
        low, high = spec.action_range
        return np.minimum(np.maximum(wanted, low), high)
    choices = np.array(spec.choices, dtype=float)
    actions: Floats = choices[np.where(legal, abs(choices - wanted), np.inf).argmin(axis=1), None]
    return actions
