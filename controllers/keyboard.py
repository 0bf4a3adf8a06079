"""A person at the keys. A window says which keys are down; this turns them into actions."""

from abc import abstractmethod
from collections.abc import Callable

import numpy as np

from controllers.controller import Controller
from learners.explanation import Explanation
from worlds.arrays import Floats, Ints
from worlds.errors import InputError
from worlds.hanoi import MOVES
from worlds.world import Context, Percept

Action = tuple[float, ...]
Log = Callable[[Percept, Floats], None]

DIGITS = "123456789"


class Keyboard(Controller):
    """Drives the first robot of one arena. `log` is told each action, and the senses before it."""

    keys: tuple[str, ...]
    hint: str

    def __init__(self, context: Context, log: Log | None = None) -> None:
        self._spec, self._log = context.spec, log
        self._others: Controller | None = None
        self._held: set[str] = set()
        self._tapped: list[str] = []  # A press counts even if it ends between two cycles.
        self._used: list[str] = []

    @abstractmethod
    def requested_action(self, percept: Percept) -> Action | None:
        """What the keys ask for, if anything."""

    def share_with(self, others: Controller) -> None:
        """Let `others` drive the rest of the team, which would otherwise stand still."""
        self._others, self.sketchpad = others, others.sketchpad

    def press(self, key: str) -> None:
        self._held.add(key)
        self._tapped = [key]

    def release(self, key: str) -> None:
        self._held.discard(key)

    def waits(self, percept: Percept) -> bool:
        """Whether time should stand still until a key is pressed."""
        return self.requested_action(percept) is None

    def act(self, percept: Percept) -> Floats:
        rest = np.tile(self._spec.rest, (len(percept.values), 1))
        actions = self._others.act(percept) if self._others else rest
        actions[0] = self.requested_action(percept) or self._spec.rest
        self._used = self._down()
        del self._tapped[: len(self._used)]
        if self._log:
            self._log(percept, actions)
        return actions

    def forget(self, arenas: Ints) -> None:
        if self._others:
            self._others.forget(arenas)

    def explain(self, percept: Percept) -> Explanation:
        if percept.rows.robots[0]:
            return self._others.explain(percept) if self._others else Explanation(())
        return Explanation((f"you pressed {' and '.join(self._used) or 'nothing'}",))

    def _down(self) -> list[str]:
        return list(dict.fromkeys([*self._tapped, *sorted(self._held)]))


class Arrows(Keyboard):
    """Arrows steer the drive. Every other action has a number key, or two if it has a sign."""

    def __init__(self, context: Context, log: Log | None = None) -> None:
        super().__init__(context, log)
        spec = context.spec
        self._reverses = (-1, 0) in spec.steering
        hints = [f"↑ forwards    ← → turn    ↓ {'back' if self._reverses else 'stand still'}"]
        self._extras: dict[str, dict[str, float]] = {}  # what each number key sets
        for action in spec.actions:
            if action.name not in spec.steering[0, 0]:
                values = [action.high, action.low] if action.low < 0 else [action.high]
                keys = dict(zip(DIGITS[len(self._extras) :], values, strict=False))
                self._extras |= {key: {action.name: value} for key, value in keys.items()}
                hints += [f"{' '.join(keys)} {action.label or action.name}"] if keys else []
        self.keys, self.hint = ("up", "down", "left", "right", *self._extras), "    ".join(hints)

    def requested_action(self, percept: Percept) -> Action | None:
        if not (down := self._down()):
            return None
        ahead = int("up" in down) - int("down" in down and self._reverses)
        actions = dict(zip(self._spec.action_names, self._spec.rest.tolist(), strict=True))
        actions |= self._spec.steering[ahead, int("left" in down) - int("right" in down)]
        for key in down:
            actions |= self._extras.get(key, {})
        return tuple(actions.values())

    def waits(self, percept: Percept) -> bool:
        # Hesitation is kept out of a recording: a pupil that copied it would never move again.
        return super().waits(percept) and bool(self._log or percept.rows.cycles[0] == 0)


class Choices(Keyboard):
    """A key for each value of a single action: arrows for two, and else numbers."""

    def __init__(self, context: Context, log: Log | None = None) -> None:
        super().__init__(context, log)
        (action,) = context.spec.actions
        self._values = context.spec.choices or (action.low, action.high)
        count = len(self._values)
        self.keys = ("left", "right") if count == 2 else tuple(DIGITS[:count])
        shown = "← →" if count == 2 else " ".join(self.keys)
        self.hint = f"{shown}: choose the {action.label or action.name}"

    def requested_action(self, percept: Percept) -> Action | None:
        for choice in map(self.keys.index, self._down()):
            if percept.legal is None or percept.legal[0, choice]:
                return (self._values[choice],)
        return None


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


def keyboard_for(context: Context, log: Log | None = None) -> Keyboard:
    """The keys that suit a world's actions."""
    spec = context.spec
    if "pegs" in spec.groups and len(spec.choices) == len(MOVES):
        return Pegs(context, log)
    if len(spec.actions) == 1 and len(spec.choices) <= len(DIGITS):
        return Choices(context, log)
    if spec.steering:
        return Arrows(context, log)
    raise InputError(
        f"'keyboard' drives a robot, or one action of up to {len(DIGITS)} choices, and this "
        f"world has {', '.join(spec.action_names)}. Write a controller for it instead."
    )
