"""A user's file run once, and then started afresh for each robot as cheaply as is faithful."""

import dis
import gc
import time
from collections.abc import Callable
from functools import cached_property
from operator import attrgetter
from types import CodeType
from typing import Any, NamedTuple

from controllers.user.chance import Chance, borrowed_generators, position
from controllers.user.copies import Original
from controllers.user.errors import describe_error
from controllers.user.inputs import noting_inputs
from controllers.user.programs import Program, tidy_modules
from controllers.user.sizes import is_larger
from controllers.user.timing import Timer
from controllers.user.writes import written_names
from worlds.errors import InputError

# A statement that takes more than this is not run again for each robot.
CPU_SECONDS, WAITING_SECONDS, BYTES = 0.05, 0.2, 2**20


class Statement(NamedTuple):
    """What one statement at the top of a file did."""

    module: str
    code: CodeType
    sets: set[str]  # the variables that it binds or changes
    varies: bool  # it drew on chance, or made a generator, so that a copy would not do
    costly: bool  # it read a file, was slow, or made something large


class FirstRun:
    """Runs a program's top, and notes what each statement did."""

    def __init__(self, program: Program, seconds: float) -> None:
        self.program = program
        self._statements: list[Statement] = []
        program.runner = self._observe
        with (
            borrowed_generators(),
            tidy_modules(),
            noting_inputs() as self.inputs,
            Timer(seconds, self._statements.__len__, f"the top of {program.path}"),
        ):
            try:
                Chance(0).call(program.module)
            except InputError:
                raise
            except (Exception, SystemExit) as error:
                raise InputError(describe_error(error, program.path)) from None
        program.runner = None

    @property
    def varies(self) -> bool:
        return any(statement.varies for statement in self._statements)

    def starter(self, name: str) -> Callable[[], Any]:
        """A function that gives `name` as if the file had just been started.

        Its chance comes from the generators that are in place when it is called.
        """
        first, original, repeated = self.program, self._original, self._repeated()

        def run_again() -> Any:
            return attrgetter(name)(Program(first.path, first.sources, first.prefix).module())

        def copy() -> Any:
            program: Program = original.copy()
            for statement in repeated:
                exec(statement.code, vars(program.modules[statement.module]))
            return attrgetter(name)(program.module())

        is_costly = any(statement.costly for statement in self._statements)
        return copy if is_costly or (original.is_complete and not self.varies) else run_again

    @cached_property
    def _original(self) -> Original:
        return Original(self.program)

    def _repeated(self) -> list[Statement]:
        """The cheap statements that vary, with those that prepare or use their variables."""
        kept = {name for each in self._statements if each.costly for name in each.sets}
        cheap = [each for each in self._statements if not each.costly and not each.sets & kept]
        varying: set[str] = set()
        for statement in cheap:
            if statement.varies or varying.intersection(statement.code.co_names):
                varying |= statement.sets
        return [each for each in cheap if each.varies or each.sets & varying]

    def _observe(self, module: str, code: CodeType, namespace: dict[str, Any]) -> None:
        before = position()
        with noting_inputs() as inputs:
            cpu, wall = _timed(code, namespace)
        steps = list(dis.get_instructions(code))
        bound = {step.argval for step in steps if step.opname in ("STORE_NAME", "STORE_GLOBAL")}
        makes_iterator = any(hasattr(type(namespace.get(name)), "__next__") for name in bound)
        varies = position() != before or makes_iterator
        costly = (
            bool(inputs)
            or cpu > CPU_SECONDS
            or (wall > WAITING_SECONDS and not varies)  # A busy machine must not change a draw.
            or any(is_larger(namespace.get(name), BYTES) for name in bound)
        )
        if _only_imports(steps):
            varies = costly = False  # A sibling's own statements speak for it.
        self._statements.append(
            Statement(module, code, bound | written_names(code), varies, costly)
        )


def _timed(code: CodeType, namespace: dict[str, Any]) -> tuple[float, float]:
    """Run a statement, and give its CPU and wall seconds with no garbage collection among them."""
    collecting, cpu, wall = gc.isenabled(), time.thread_time(), time.perf_counter()
    gc.disable()
    try:
        exec(code, namespace)
        return time.thread_time() - cpu, time.perf_counter() - wall
    finally:
        if collecting:
            gc.enable()


def _only_imports(steps: list[dis.Instruction]) -> bool:
    kinds = {step.opname for step in steps}
    return "IMPORT_NAME" in kinds and not kinds & {"CALL", "CALL_KW", "CALL_FUNCTION_EX"}
