"""A user's Python file, named as `my_robot.py:steer`."""

import ast
import hashlib
import json
from dataclasses import dataclass
from importlib.util import decode_source
from operator import attrgetter
from pathlib import Path
from typing import Any, Self

from controllers.user.chance import TURN
from controllers.user.errors import PREFIX
from controllers.user.inputs import changed, note
from controllers.user.programs import Program
from controllers.user.starts import FirstRun
from controllers.user.timing import SECONDS, time_limit
from worlds.errors import InputError, suggest
from worlds.text import read_bytes

MAX_MEGABYTES = 10

_first_runs: dict[tuple[str, str], FirstRun] = {}  # by path and digest


def names_script(name: str) -> bool:
    return name.endswith(".py") or name.rpartition(":")[0].endswith(".py")


@dataclass(frozen=True)
class Script:
    """A copy of the file and of the files beside it that it imports.

    The copy is what runs, here or on a worker, so a job is untouched by edits made while it
    runs, and a cluster needs no shared disk.
    """

    path: str
    attribute: str
    sources: tuple[tuple[str, str], ...]  # module name and text, the file itself first
    seconds: float = SECONDS  # allowed for a call, or for a statement at the top

    @classmethod
    def read(cls, name: str, seconds: Any = None) -> Self:
        path, _, attribute = (name + ":" if name.endswith(".py") else name).rpartition(":")
        script = cls.copy_of(path, attribute, time_limit(seconds))
        script.load()
        return script

    @classmethod
    def copy_of(cls, path: str, attribute: str, seconds: float) -> Self:
        """Read the files without running them."""
        sources: dict[str, str] = {}
        _gather(Path(path), sources)
        return cls(path, attribute, tuple(sources.items()), seconds)

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.sources).encode()).hexdigest()

    def first_run(self) -> FirstRun:
        """The file is run once in each process, and again if a data file that it read changes."""
        key = self.path, self.digest
        with TURN:
            if key not in _first_runs or changed(_first_runs[key].inputs):
                program = Program(self.path, dict(self.sources), f"{PREFIX}{self.digest[:12]}_")
                _first_runs[key] = FirstRun(program, self.seconds)
            note(_first_runs[key].inputs)
            return _first_runs[key]

    def load(self) -> Any:
        """The function or class that the user named, which the whole process shares."""
        module = self.first_run().program.module()
        if not hasattr(module, self.attribute.partition(".")[0]):
            own = vars(module).items()
            names = [key for key, item in own if getattr(item, "__module__", "") == module.__name__]
            fault = f"has no '{self.attribute}'" if self.attribute else "needs ':name' after it"
            hint = suggest(self.attribute, names) if names else "It defines no function or class."
            raise InputError(f"{self.path}: {fault}. {hint}")
        try:
            return attrgetter(self.attribute)(module)
        except AttributeError as error:
            raise InputError(f"{self.path}: {error}.") from None


def _gather(path: Path, sources: dict[str, str]) -> None:
    try:
        sources[path.stem] = decode_source(content := read_bytes(path, MAX_MEGABYTES))
        tree = ast.parse(content, str(path))
    except (SyntaxError, UnicodeDecodeError) as error:
        line = f", line {error.lineno}" if getattr(error, "lineno", None) else ""  # type: ignore[union-attr]
        advice = "" if line else " Save it as plain text in UTF-8."
        raise InputError(
            f"{path}{line}: is not valid Python ({getattr(error, 'msg', error)}).{advice}"
        ) from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = (
                [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
            )
            for name in names:
                if name not in sources and (sibling := path.parent / f"{name}.py").is_file():
                    _gather(sibling, sources)
