"""One running instance of a user's files, apart from all other modules and instances."""

import __future__

import ast
import builtins
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from controllers.user.chance import TURN

Runner = Callable[[str, CodeType, dict[str, Any]], None]  # module name, statement, its globals

_lent: list[tuple[dict[str, Any], str]] = []  # entries made so that pickle can find a class


class Program:
    """The modules run under private names, so a user's `controllers.py` is not taken for ours."""

    def __init__(self, path: str, sources: dict[str, str], prefix: str) -> None:
        self.path, self.sources, self.prefix = path, sources, prefix
        self.modules: dict[str, ModuleType] = {}
        self.runner: Runner | None = None  # stands in for `exec`, to observe each statement

    def module(self, name: str | None = None) -> ModuleType:
        """The named file's module, or the main one's. The file is run on first use."""
        name = name or Path(self.path).stem
        if name not in self.modules:
            module = self.modules[name] = ModuleType(self.prefix + name)
            module.__file__ = str(Path(self.path).with_stem(name))
            vars(module).update(__builtins__=_builtins(), __program__=self)
            if self.runner or module.__name__ not in sys.modules:
                sys.modules[module.__name__] = module  # where dataclasses and pickle look
            for statement in _statements(self.sources[name], module.__file__):
                if self.runner:
                    self.runner(name, statement, vars(module))
                else:
                    exec(statement, vars(module))
        return self.modules[name]


@contextmanager
def tidy_modules() -> Iterator[None]:
    """Take back the names that were lent for unpickling."""
    try:
        yield
    finally:
        if _lent:
            with TURN:
                while _lent:
                    namespace, name = _lent.pop()
                    namespace.pop(name, None)


@lru_cache(maxsize=256)
def _statements(source: str, file: str) -> list[CodeType]:
    statements, flags = [], 0
    for node in ast.parse(source, file).body:
        statements.append(compile(ast.Module([node], []), file, "exec", flags))
        flags |= statements[-1].co_flags & __future__.annotations.compiler_flag
    return statements


@cache
def _builtins() -> dict[str, Any]:
    sys.addaudithook(_help_unpickling)
    return {**vars(builtins), "__import__": _import}


def _import(name: str, *arguments: Any, **options: Any) -> ModuleType:
    caller = sys._getframe(1).f_globals
    program: Program | None = caller.get("__program__")
    if program and name in program.sources and caller["__name__"] != program.prefix + name:
        return program.module(name)
    return builtins.__import__(name, *arguments, **options)


def _help_unpickling(event: str, arguments: tuple[Any, ...]) -> None:
    """A pickle names a class by its file's public name, or by `__main__`, so lend that name."""
    if event != "pickle.find_class":
        return
    stack = traceback.walk_stack(sys._getframe(1))
    program = next(filter(None, (frame.f_globals.get("__program__") for frame, _ in stack)), None)
    if program is None:
        return
    name, member = arguments[0], arguments[1].partition(".")[0]
    if name == "__main__":
        main = vars(sys.modules[name])
        owners = [module for module in program.modules.values() if hasattr(module, member)]
        if owners and (member not in main or any(key == member for _, key in _lent)):
            main[member] = getattr(owners[0], member)
            _lent.append((main, member))
    elif name not in sys.modules or "__program__" in vars(sys.modules[name]):
        sibling = Path(program.path).with_name(f"{name}.py")
        if name not in program.sources and sibling.is_file():
            program.sources[name] = decode_source(sibling.read_bytes())
        if name in program.sources:
            sys.modules[name] = program.module(name)
            _lent.append((sys.modules, name))
