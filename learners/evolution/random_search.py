"""Random weight guessing: the baseline that any other search must beat."""

import numpy as np

from learners.arrays import Floats
from learners.evolution.search import Search, SearchRule


class RandomSearch(SearchRule):
    def search(self, origin: Floats, rng: np.random.Generator) -> "Guessing":
        return Guessing(self, origin, rng)


class Guessing(Search[RandomSearch]):
    def ask(self) -> Floats:
        return self.guesses()

    def tell(self, rewards: Floats, behaviours: Floats) -> None:
        """No guess depends on any other."""
