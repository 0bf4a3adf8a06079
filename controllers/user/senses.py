"""What users' code is given each cycle."""

import random
from functools import cached_property

from worlds.errors import suggest


class Senses:
    """What one robot senses now. Each channel is also an attribute: `senses.v1`, `senses.theta`."""

    values: list[float]  # every channel, in the order of the dataset's columns
    legal: list[float]  # the choices allowed now, in a world that has choices
    cycle: int
    why: str = ""  # set it, and the viewer shows it

    def __init__(self, names: tuple[str, ...], seed: int) -> None:
        self._names, self._seed = names, seed
        self.legal = []

    @property
    def rays(self) -> list[float]:
        """An animat's readings from left to right: 0 for nothing, rising to 1 at contact."""
        return self.values

    @cached_property
    def random(self) -> random.Random:
        """Seeded for this episode, so that runs which use it can be repeated."""
        return random.Random(self._seed)

    def __getattr__(self, name: str) -> float:
        if name.startswith("_") or name not in self._names:
            known = ("rays", "values", "legal", "cycle", "random", *vars(self).get("_names", ()))
            raise AttributeError(f"senses has no '{name}'. {suggest(name, known)}")
        return self.values[self._names.index(name)]
