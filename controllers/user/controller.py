"""A user's function or class, written for one robot, as a controller for many."""

import inspect
import random
from collections.abc import Callable, Mapping, Set
from functools import cached_property
from typing import Any

import numpy as np

from controllers.controller import Controller
from controllers.user.errors import blame
from learners.explanation import Explanation
from worlds.arrays import Floats
from worlds.dice import derive
from worlds.errors import InputError, suggest
from worlds.world import Percept, World


class Senses:
    """What one robot senses now. Each channel is also an attribute: `senses.v1`, `senses.theta`."""

    values: list[float]  # every channel, in the order of the dataset's columns
    legal: list[float]  # the choices allowed now, in a world that has choices
    cycle: int
    why: str = ""  # set it, and the viewer shows it

    def __init__(self, names: tuple[str, ...], seed: int) -> None:
        self._names, self._seed = names, seed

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


class UserController(Controller):
    """Calls a function for each arena. A class gets a new instance, its memory, each episode."""

    def __init__(self, code: Callable[..., Any], label: str, world: World[Any]) -> None:
        if not callable(code):
            raise InputError(f"{label}: must be a function or a class.")
        self._code, self._label = code, label
        self._spec, self._seed = world.spec, world.seed
        self._robots: dict[int, tuple[Callable[..., Any], Senses]] = {}

    def act(self, percept: Percept) -> Floats:
        choices = self._spec.choices
        actions = np.empty((len(percept.arenas), len(self._spec.actions)))
        columns = (column.tolist() for column in percept[:4])
        for row, (arena, episode, cycle, values) in enumerate(zip(*columns, strict=True)):
            when = f"{self._label}, cycle {cycle} of episode {episode}"
            try:
                if cycle == 0 or arena not in self._robots:
                    senses = Senses(self._spec.sense_names, derive(self._seed, "user", episode))
                    self._robots[arena] = self._new_robot(), senses
                steer, senses = self._robots[arena]
                allowed = [True] * len(choices) if percept.legal is None else percept.legal[row]
                legal = [
                    choice for choice, is_legal in zip(choices, allowed, strict=True) if is_legal
                ]
                senses.values, senses.legal, senses.cycle, senses.why = values, legal[:], cycle, ""
                answer = steer(senses)
            except (Exception, SystemExit) as error:
                raise InputError(f"{blame(error, _definition(self._code))} ({when})") from None
            try:
                actions[row] = self._checked(answer, None if percept.legal is None else legal)
            except ValueError as fault:
                place = _definition(steer)
                raise InputError(
                    f"{place}: returned {answer!r:.80}, but {fault} ({when})"
                ) from None
        return actions

    def explain(self, percept: Percept) -> Explanation:
        """What the user's code last said: asking it again could disturb its memory."""
        robot = self._robots.get(int(percept.arenas[0]))
        return Explanation(tuple(str(robot[1].why).splitlines()) if robot else ())

    def _new_robot(self) -> Callable[..., Any]:
        if not inspect.isclass(self._code):
            return self._code
        robot = self._code()
        method: Any = next(filter(callable, (getattr(robot, "steer", None), robot)), None)
        if method is None:
            raise TypeError(
                "the class needs a method steer(self, senses) or __call__(self, senses)"
            )
        return method  # type: ignore[no-any-return]

    def _checked(self, answer: Any, legal: list[float] | None) -> list[float]:
        channels = self._spec.actions
        try:
            numbers = (
                list(answer)
                if np.iterable(answer) and not isinstance(answer, Set | Mapping)
                else [answer]
            )
            numbers = [number + 0.0 for number in numbers]  # unlike float(), this refuses text
            numbers = [float(number) for number in numbers]
        except (TypeError, OverflowError):
            numbers = []
        if len(numbers) != len(channels):
            wanted = "one number" if len(channels) == 1 else f"{len(channels)} numbers"
            raise ValueError(f"must return {wanted}: {', '.join(self._spec.action_names)}")
        for number, (name, low, high) in zip(numbers, channels, strict=True):
            if not low <= number <= high:
                raise ValueError(f"{name} must be a number from {low:g} to {high:g}")
        if legal is not None and numbers[0] not in legal:
            raise ValueError(f"the legal choices now are {legal}")
        return numbers


def _definition(code: Any) -> str:
    """The file and line where a function, or an object's `__call__`, is written."""
    for function in (code, getattr(code, "steer", None), type(code).__call__, code.__call__):
        if compiled := getattr(function, "__code__", None):
            return f"{compiled.co_filename}, line {compiled.co_firstlineno}"
    return str(getattr(code, "__name__", code))
