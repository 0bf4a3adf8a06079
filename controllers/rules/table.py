"""Controllers that pick one of a few named rules, and so can say which one fired."""

from abc import abstractmethod
from collections.abc import Mapping

import numpy as np

from controllers.controller import Controller
from learners.explanation import Explanation
from worlds.arrays import Floats, Ints
from worlds.world import Percept


class RuleTable(Controller):
    def __init__(self, rules: Mapping[str, tuple[float, ...]]) -> None:
        """`rules` maps each rule, in words, to its action."""
        self._words = list(rules)
        self._actions = np.array(list(rules.values()), dtype=float)

    @abstractmethod
    def choose(self, senses: Floats) -> Ints:
        """The position in the table of the rule that fires for each row of `senses`."""

    def evidence(self, senses: Floats) -> list[str]:
        """What the rules look at, for one row of senses."""
        return []

    def act(self, percept: Percept) -> Floats:
        return self._actions.take(self.choose(percept.values), axis=0)

    def explain(self, percept: Percept) -> Explanation:
        rule = self._words[self.choose(percept.values[:1])[0]]
        return Explanation((*self.evidence(percept.values[0]), rule))
