"""A user's Python file, named as `my_robot.py:steer`."""

import ast
import builtins
import hashlib
import json
import sys
from dataclasses import dataclass
from functools import cache
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from controllers.user.errors import PREFIX, blame
from worlds.errors import InputError, suggest
from worlds.text import read_bytes

MAX_MEGABYTES = 10


def names_script(name: str) -> bool:
    return name.endswith(".py") or name.rpartition(":")[0].endswith(".py")


@dataclass(frozen=True)
class Script:
    """A copy of the file and of the files beside it that it imports.

    The copy is what runs, here or on a worker, so a job is untouched by edits made while it
    runs, and a cluster needs no shared disk. It runs under private module names, so a user's
    `controllers.py` cannot be taken for our package.
    """

    path: str
    attribute: str
    sources: tuple[tuple[str, str], ...]  # module name and text, the file itself first

    @classmethod
    def read(cls, name: str) -> Self:
        path, _, attribute = (name + ":" if name.endswith(".py") else name).rpartition(":")
        sources: dict[str, str] = {}
        _gather(Path(path), sources)
        script = cls(path, attribute, tuple(sources.items()))
        script.load()
        return script

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.sources).encode()).hexdigest()

    def load(self) -> Any:
        """The function or class that the user named."""
        module = _module(self, self.sources[0][0])
        if not hasattr(module, self.attribute):
            own = vars(module).items()
            names = [key for key, item in own if getattr(item, "__module__", "") == module.__name__]
            fault = f"has no '{self.attribute}'" if self.attribute else "needs ':name' after it"
            hint = suggest(self.attribute, names) if names else "It defines no function or class."
            raise InputError(f"{self.path}: {fault}. {hint}")
        return getattr(module, self.attribute)


def _gather(path: Path, sources: dict[str, str]) -> None:
    try:
        sources[path.stem] = decode_source(content := read_bytes(path, MAX_MEGABYTES))
        tree = ast.parse(content, str(path))
    except (SyntaxError, UnicodeDecodeError) as error:
        line = f", line {error.lineno}" if getattr(error, "lineno", None) else ""  # type: ignore[union-attr]
        raise InputError(
            f"{path}{line}: is not valid Python ({getattr(error, 'msg', error)})."
        ) from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = (
                [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
            )
            for name in names:
                if name not in sources and (sibling := path.parent / f"{name}.py").is_file():
                    _gather(sibling, sources)


@cache
def _loaded(script: Script) -> dict[str, ModuleType]:
    return {}


def _module(script: Script, name: str) -> ModuleType:
    loaded, sources = _loaded(script), dict(script.sources)
    if name in loaded:
        return loaded[name]

    def import_(wanted: str, *arguments: Any, **options: Any) -> ModuleType:
        if wanted in sources and wanted != name:
            return _module(script, wanted)
        return builtins.__import__(wanted, *arguments, **options)

    module = ModuleType(f"{PREFIX}{script.digest[:12]}_{name}")
    module.__file__ = str(Path(script.path).with_stem(name))
    vars(module)["__builtins__"] = {**vars(builtins), "__import__": import_}
    loaded[name] = sys.modules[module.__name__] = module
    try:
        exec(compile(sources[name], module.__file__, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        del loaded[name]
        if isinstance(error, InputError):
            raise
        raise InputError(blame(error, module.__file__)) from None
    return module
