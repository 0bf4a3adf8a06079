"""A user's controller that acts for many robots in one call, on arrays."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from controllers.controller import Controller
from controllers.drawing import Sketchpad
from controllers.parameters import UserParameters
from controllers.running.chance import Chance
from controllers.running.errors import definition
from controllers.running.modules import running_code
from controllers.user.answers import WrongAnswer, as_actions, in_order
from controllers.user.clipping import Clipper
from controllers.user.senses import BatchSenses, batch_senses_type
from learners.explanation import Explanation
from worlds.arrays import Bools, Floats
from worlds.errors import InputError
from worlds.randomness import RandomStream, derive_seed
from worlds.world import Context, Percept, Rows


class BatchController(ABC):
    """Acts for n robots at once. This is `sandbox.Controller`, which users extend.

    Which robots share a call changes from cycle to cycle, so whatever belongs to one robot is
    kept in its row of `senses.memory`, and not on `self`.
    """

    def reset(self, senses: BatchSenses) -> ArrayLike:
        """The first memory (n, ...) of n robots whose episodes are starting."""
        return np.zeros((len(senses), 0))

    @abstractmethod
    def act(self, senses: BatchSenses) -> ArrayLike | Mapping[str, ArrayLike]:
        """The actions (n, actions), or a dict of them by name. It may change `senses.memory`."""


def is_batched(code: Any) -> bool:
    """Whether this is a `BatchController`, as a class or an object."""
    return issubclass(code if inspect.isclass(code) else type(code), BatchController)


class Batched(Controller):
    """Keeps each robot's memory for a `BatchController`, and times and checks its calls."""

    parameters: UserParameters

    def __init__(
        self, code: Any, label: str, seconds: float, world: Context, parameters: UserParameters
    ) -> None:
        self._code, self._seed, self.parameters = code, derive_seed(world.seed, "user"), parameters
        self._label, self._seconds, self._spec = label, seconds, world.spec
        self._streams = {name: RandomStream(world.seed, "user", name) for name in ("reset", "act")}
        self._started = np.zeros(world.size * world.spec.robots, dtype=bool)
        self._kind, self._why = batch_senses_type(world), ""
        self.sketchpad: Sketchpad = Sketchpad(world)
        self._places = {name: definition(getattr(code, name)) for name in self._streams}
        self._clipper = Clipper(world.spec, label, self._places["act"])
        self._forbidden = Chance(0)  # only there to notice a draw
        self._start()

    def act(self, percept: Percept) -> Floats:
        if self.parameters is not self._in_use:
            self._start()
        rows = percept.rows
        self.sketchpad.begin(percept)
        starting = (rows.cycles == 0) | ~self._started[rows.slots]
        if starting.any():
            first = self._ask("reset", self._senses("reset", percept, starting))
            self._remember("reset", rows.slots[starting], first)
            self._started[rows.slots] = True
        assert self._memory is not None
        senses = self._senses("act", percept, slice(None))
        senses.memory = self._memory[rows.slots]
        answer = self._clipper.call(partial(self._ask, "act", senses), lambda: 0)
        self._remember("act", rows.slots, senses.memory)
        self._why = str(senses.why)
        try:
            table = self._table(answer, len(senses))
            return self._clipper.clip(as_actions(table, self._spec, percept.legal))
        except WrongAnswer as fault:
            when = f"cycle {rows.cycles[fault.row]} of episode {rows.episodes[fault.row]}"
            raise self._fault("act", f"in {when}, {fault}") from None

    def explain(self, percept: Percept) -> Explanation:
        return Explanation(tuple(self._why.splitlines()))

    def _start(self) -> None:
        self._own, self._in_use = self._code, self.parameters
        if inspect.isclass(self._code):  # Weights drawn in __init__ are the same in every batch.
            make = partial(self._code, **self.parameters.arguments())
            self._own = self._call(make, Chance(self._seed), definition(self._code))
        self._memory: Floats | None = None  # by slot
        self._started[:] = False

    def _senses(self, method: str, percept: Percept, which: Bools | slice) -> BatchSenses:
        rows = Rows._make(column[which] for column in percept.rows)
        legal = None if percept.legal is None else percept.legal[which]
        senses = self._kind(self._spec, self._streams[method], rows, percept.values[which], legal)
        vars(senses).update(draw=self.sketchpad.draw, plot=self.sketchpad.plot)
        self.sketchpad.turn_to(rows)
        if percept.layouts is not None:
            vars(senses)["_layout"] = percept.layouts[rows.arenas]
        return senses

    def _ask(self, method: str, senses: BatchSenses) -> Any:
        call = partial(getattr(self._own, method), senses)
        answer = self._call(call, self._forbidden, self._places[method])
        if self._forbidden.was_used:
            raise self._fault(
                method,
                "draws on random or numpy.random, so its results would depend on the batch. "
                "Use senses.random(columns)",
            )
        return answer

    def _call(self, function: Callable[[], Any], chance: Chance, place: str) -> Any:
        label = self._label
        with running_code(self._seconds, lambda: 0, label, lambda text: f"{text} ({label})", place):
            chance.enter_with_numpy()
            return function()

    def _remember(self, method: str, slots: Any, given: Any) -> None:
        memory = self._array(method, given, "its memory")
        if self._memory is None:
            self._memory = np.zeros((len(self._started), *memory.shape[1:]))
        if memory.shape != (wanted := (len(slots), *self._memory.shape[1:])):
            raise self._fault(
                method,
                f"its memory has the shape {memory.shape}, not {wanted}. It needs a row for each "
                "robot, of the shape that reset first returned",
            )
        self._memory[slots] = memory

    def _table(self, answer: Any, rows: int) -> Floats:
        names = self._spec.action_names
        wanted = f"an array ({rows}, {len(names)}) with a row for each robot: {', '.join(names)}"
        if isinstance(answer, Mapping):
            answer = np.column_stack(self._columns(answer, rows))
        if isinstance(answer, tuple):  # With as many robots as actions, it would pass as rows.
            raise self._fault("act", f"returned a tuple. Use np.column_stack to make {wanted}")
        table = self._array("act", answer, "its answer")
        if table.shape != (rows, len(names)) and (table.shape, len(names)) != ((rows,), 1):
            raise self._fault("act", f"returned the shape {table.shape}, but must return {wanted}")
        return table

    def _columns(self, named: Mapping[str, Any], rows: int) -> list[Floats]:
        arrays = {name: self._array("act", given, repr(name)) for name, given in named.items()}
        try:
            for name, array in arrays.items():
                if array.shape not in ((), (rows,)):
                    raise ValueError(f"{name!r} has the shape {array.shape}, not {(rows,)}")
            return [np.broadcast_to(each, rows) for each in in_order(arrays, self._spec)]
        except ValueError as fault:
            raise self._fault("act", f"returned a dict, but {fault}") from None

    def _array(self, method: str, given: Any, what: str) -> Floats:
        try:
            return np.asarray(given).astype(float, casting="same_kind", copy=False)
        except Exception as error:  # A tensor may refuse, and then it says why.
            reason = "" if given is None else f": {error}"
            fault = f"{what} must be an array of numbers, not {type(given).__name__}{reason}"
            raise self._fault(method, fault) from None

    def _fault(self, method: str, text: str) -> InputError:
        return InputError(f"{self._places[method]}: {text} ({self._label})")
