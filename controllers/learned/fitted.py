"""A model that was fitted to examples, as a controller."""

from typing import TYPE_CHECKING

import numpy as np

from controllers.controller import Controller
from learners.explanation import Explanation
from worlds.arrays import Floats
from worlds.spec import Spec
from worlds.world import Percept

if TYPE_CHECKING:
    from learners.imitator import Imitator


class Fitted(Controller):
    """Does the nearest thing to the model's answer that the world allows."""

    def __init__(self, imitator: "Imitator", spec: Spec) -> None:
        self._imitator, self._spec = imitator, spec
        self._low, self._high = spec.action_range

    def act(self, percept: Percept) -> Floats:
        wanted = self._imitator.predict(percept.values)
        if percept.legal is None:
            return np.minimum(np.maximum(wanted, self._low), self._high)
        choices = np.array(self._spec.choices, dtype=float)
        nearest = np.where(percept.legal, abs(choices - wanted), np.inf).argmin(axis=1)
        actions: Floats = choices[nearest, None]
        return actions

    def explain(self, percept: Percept) -> Explanation:
        spec = self._spec
        return self._imitator.explain(percept.values[0], spec.sense_names, spec.action_names)
