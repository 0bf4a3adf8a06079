"""A user's file run once, and then started afresh for each robot as cheaply as is faithful."""

import dis
import time
from functools import cached_property
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from controllers.user.chance import Chance, borrowed_generators, position
from controllers.user.copies import Original
from controllers.user.errors import blame
from controllers.user.inputs import noting_inputs
from controllers.user.programs import Program, tidy_modules
from controllers.user.timing import Timer
from controllers.user.writes import written_names
from worlds.errors import InputError

SLOW = 0.2  # seconds; a statement that takes longer is not run again for each robot


class Statement(NamedTuple):
    """What one statement at the top of a file did."""

    module: str
    code: CodeType
    sets: set[str]  # the variables that it binds or changes
    varies: bool  # it drew on chance, or made a generator, so that a copy would not do
    costly: bool  # it read a file, or was slow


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
                raise InputError(blame(error, program.path)) from None
        program.runner = None

    @cached_property
    def original(self) -> Original:
        return Original(self.program)

    def again(self) -> ModuleType:
        """The main module as if just started. Its chance comes from the generators in place."""
        if self._runs_again:
            return Program(self.program.path, self.program.sources, self.program.prefix).module()
        program: Program = self.original.copy()
        for statement in self._repeated:
            exec(statement.code, vars(program.modules[statement.module]))
        return program.module()

    @cached_property
    def _runs_again(self) -> bool:
        varies = any(statement.varies for statement in self._statements)
        costly = any(statement.costly for statement in self._statements)
        return (varies or not self.original.is_complete) and not costly

    @cached_property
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
        before, start = position(), time.perf_counter()
        with noting_inputs() as inputs:
            exec(code, namespace)
        costly = time.perf_counter() - start > SLOW or any(inputs.values())
        steps = list(dis.get_instructions(code))
        bound = {step.argval for step in steps if step.opname in ("STORE_NAME", "STORE_GLOBAL")}
        makes_iterator = any(hasattr(type(namespace.get(name)), "__next__") for name in bound)
        varies = position() != before or makes_iterator
        if _only_imports(steps):
            varies = costly = False  # A sibling's own statements speak for it.
        self._statements.append(
            Statement(module, code, bound | written_names(code), varies, costly)
        )


def _only_imports(steps: list[dis.Instruction]) -> bool:
    kinds = {step.opname for step in steps}
    return "IMPORT_NAME" in kinds and not kinds & {"CALL", "CALL_KW", "CALL_FUNCTION_EX"}
