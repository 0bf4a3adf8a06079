"""What users' code is given each cycle."""

import random
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from worlds.errors import suggest


class Senses:
    """What one robot senses now. Each channel is an attribute, and so is each group, as a list."""

    values: list[float]  # every channel, in the order of the dataset's columns
    legal: list[float]  # the choices allowed now, in a world that has choices
    cycle: int
    why: str = ""  # set it, and the viewer shows it

    def __init__(self, names: tuple[str, ...], seed: int, groups: Mapping[str, list[int]]) -> None:
        self._names, self._seed, self._groups = names, seed, groups
        self.legal = []

    @property
    def rays(self) -> list[float]:
        """An animat's readings from left to right: 0 for nothing, rising to 1 at contact."""
        if "rays" in self._groups:
            return self._group("rays")
        return self.values if self.legal else []  # In a world of choices, it is every channel.

    @cached_property
    def random(self) -> random.Random:
        """Seeded for this episode, so that runs which use it can be repeated."""
        return random.Random(self._seed)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._names:
            return self.values[self._names.index(name)]
        if name in self._groups:
            return self._group(name)
        known = ["rays", "values", "legal", "cycle", "random", *self._groups, *self._names]
        hint = suggest(name, list(dict.fromkeys(filter(None, known))))
        raise AttributeError(f"senses has no '{name}'. {hint}")

    def _group(self, name: str) -> list[float]:
        if len(self._groups) == 1:
            return self.values
        return [self.values[column] for column in self._groups[name]]
