"""A person at the keys. A window says which keys are down; this turns them into actions."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from controllers.controller import Controller
from learners.explanation import Explanation
from worlds.arrays import Floats
from worlds.hanoi import MOVES
from worlds.world import Percept, World

Action = tuple[float, ...]
Log = Callable[[Percept, Floats], None]

DRIVES = {  # by (forwards, rightwards)
    (1, -1): (0.6, 1.0),
    (1, 0): (1.0, 1.0),
    (1, 1): (1.0, 0.6),
    (0, -1): (0.0, 0.4),
    (0, 0): (0.0, 0.0),
    (0, 1): (0.4, 0.0),
    (-1, -1): (-0.6, -1.0),
    (-1, 0): (-1.0, -1.0),
    (-1, 1): (-1.0, -0.6),
}


class Keyboard(Controller):
    """Drives one arena. `log` hears each action with the senses from before it."""

    keys: tuple[str, ...]
    hint: str

    def __init__(self, world: World[Any], log: Log | None = None) -> None:
        self._spec, self._log = world.spec, log
        self._held: set[str] = set()
        self._tapped: list[str] = []  # A press counts even if it ends between two cycles.
        self._used: list[str] = []

    @abstractmethod
    def requested_action(self, percept: Percept) -> Action | None:
        """What the keys ask for, if anything."""

    def press(self, key: str) -> None:
        self._held.add(key)
        self._tapped = [key]

    def release(self, key: str) -> None:
        self._held.discard(key)

    def waits(self, percept: Percept) -> bool:
        """Whether time should stand still until a key is pressed."""
        return self.requested_action(percept) is None

    def act(self, percept: Percept) -> Floats:
        actions = np.array([self.requested_action(percept) or (0.0,) * len(self._spec.actions)])
        self._used = self._down()
        del self._tapped[: len(self._used)]
        if self._log:
            self._log(percept, actions)
        return actions

    def explain(self, percept: Percept) -> Explanation:
        return Explanation((f"you pressed {' and '.join(self._used) or 'nothing'}",))

    def _down(self) -> list[str]:
        return list(dict.fromkeys([*self._tapped, *sorted(self._held)]))


class Wheels(Keyboard):
    keys = ("up", "down", "left", "right")

    def __init__(self, world: World[Any], log: Log | None = None) -> None:
        super().__init__(world, log)
        self._reverses = world.spec.actions[0].low < 0
        self.hint = f"↑ forwards    ← → turn    ↓ {'back' if self._reverses else 'stand still'}"

    def requested_action(self, percept: Percept) -> Action | None:
        down = self._down()
        forwards = ("up" in down) - ("down" in down and self._reverses)
        return DRIVES[forwards, ("right" in down) - ("left" in down)] if down else None

    def waits(self, percept: Percept) -> bool:
        # Hesitation is kept out of a recording: a pupil that copied it would never move again.
        return super().waits(percept) and bool(self._log or percept.rows.cycles[0] == 0)


class Pushes(Keyboard):
    keys = ("left", "right")
    hint = "← → push the cart"

    def requested_action(self, percept: Percept) -> Action | None:
        down = self._down()
        return (self._spec.choices[self.keys.index(down[0])],) if down else None


class Pegs(Keyboard):
    keys = ("1", "2", "3")
    hint = "1 2 3: the peg to take from, then the peg to put on"

    def press(self, key: str) -> None:
        self._tapped.append(key)

    def requested_action(self, percept: Percept) -> Action | None:
        while len(self._tapped) >= 2:
            pegs = tuple(map(self.keys.index, self._down()))
            if pegs in MOVES and percept.legal is not None and percept.legal[0, MOVES.index(pegs)]:
                return (self._spec.choices[MOVES.index(pegs)],)
            del self._tapped[:2]  # an illegal move
        return None

    def _down(self) -> list[str]:
        return self._tapped[:2]


def keyboard_for(world: World[Any], log: Log | None = None) -> Keyboard:
    kinds: dict[str, Callable[..., Keyboard]] = {"cart-pole": Pushes, "hanoi": Pegs}
    return kinds.get(world.scene.task, Wheels)(world, log)
