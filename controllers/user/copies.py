"""Independent copies of users' code with all its state: globals, closures, classes and defaults.

The thing is pickled once, with the user's functions, classes and modules by value, and each copy
is unpickled from that. The copies share libraries, whatever cannot be pickled, and large values
that the code does not write to, such as a model.
"""

import copyreg
import dis
import functools
import io
import pickle
import sys
from abc import ABCMeta
from types import (
    CellType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any

import numpy as np

from controllers.user.chance import owner_of
from controllers.user.errors import is_own
from controllers.user.frozen import frozen
from controllers.user.sizes import CACHED, CODE, is_larger
from controllers.user.writes import MUTATORS, nested, written_names

LARGE = 2**17  # bytes; a batch may hold a thousand copies of anything smaller
PLAIN = (type(None), bool, int, float, tuple, list, set, frozenset, bytearray, pickle.PickleBuffer)
LAYOUT = (GetSetDescriptorType, MemberDescriptorType)  # what a class makes for itself
# Libraries know these by identity: markers, constants, loggers and compiled functions.
UNIQUE = ("dataclasses", "enum", "logging", "numba", "typing", "_frozen_importlib")


class Original:
    """A thing as it was when this was made."""

    def __init__(self, thing: Any) -> None:
        written: set[str] = set()
        while True:  # Copying a value may bring more code to light.
            packer = _Packer(stream := io.BytesIO(), written)
            packer.dump(thing)
            found = {name for code in packer.codes for name in written_names(code)}
            if found <= written:
                break
            written |= found
        self._pickled, self._shared = stream.getvalue(), packer.shared
        self.libraries = packer.libraries  # all that the code could call
        self.is_complete = packer.is_complete  # False if the copies share a running generator

    def copy(self) -> Any:
        unpacker = pickle.Unpickler(io.BytesIO(self._pickled))
        unpacker.persistent_load = self._shared.__getitem__  # type: ignore[method-assign]
        return unpacker.load()


class _Packer(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, written: set[str]) -> None:
        super().__init__(stream, protocol=5)
        self.shared: dict[int, Any] = {}  # by the id of the original
        self.codes: list[CodeType] = []
        self.libraries: set[str] = set()
        self.is_complete = True
        self._written = written
        self._weighed: dict[int, Any] = {}
        self._modules: dict[int, ModuleType] = {}  # a stand-in for each namespace

    def persistent_id(self, thing: Any) -> int | None:
        if id(thing) not in self.shared and self._is_shared(thing):
            self.shared[id(thing)] = thing
        return id(thing) if id(thing) in self.shared else None

    def _is_shared(self, thing: Any) -> bool:
        if type(thing) in PLAIN:
            return False
        if type(thing) in (str, bytes):
            return len(thing) > 1000
        if type(thing) is dict:
            for name, value in thing.items():
                if isinstance(name, str):
                    self._share_if_large(name, value)
            return False
        if isinstance(thing, ModuleType) and thing in self._modules.values():
            return False
        if isinstance(thing, ModuleType | FunctionType | type) and _is_users(thing):
            return isinstance(thing, type) and type(thing) not in (type, ABCMeta)
        library = _library(thing)
        if not _is_users(type(thing)) and library != "controllers":
            self.libraries.add(library)
        if isinstance(thing, FunctionType):  # A library's decorator may hold the user's function.
            return not _is_users(getattr(thing, "__wrapped__", None))
        if isinstance(thing, CACHED):
            return not _is_users(thing.__wrapped__)
        if isinstance(thing, ModuleType | type | CodeType) or type(thing) is object:
            return True
        if owner := owner_of(thing):
            self.libraries.add(owner)
        if owner or library in UNIQUE:
            return True
        try:
            return isinstance(self._reduction(thing), str)
        except Exception:
            self.is_complete &= not hasattr(thing, "__next__") or isinstance(thing, io.IOBase)
            return True

    def _share_if_large(self, name: str, value: Any) -> None:
        if name == "__builtins__":
            self.shared[id(value)] = value
        if id(value) in self._weighed or _has_parts_to_copy(value):
            return
        self._weighed[id(value)] = value
        if name in self._written or name.startswith("__") or not is_larger(value, LARGE):
            return
        self.libraries.add(_library(value))
        self.shared[id(value)] = frozen(value)

    def reducer_override(self, thing: Any) -> Any:
        return self._reduction(thing)

    def _reduction(self, thing: Any) -> Any:
        """How to rebuild `thing`: a maker, its arguments, and perhaps what to fill it with."""
        if isinstance(thing, FunctionType):
            return self._function(thing)
        if isinstance(thing, ModuleType):
            if thing in self._modules.values():
                return ModuleType, (thing.__name__,)
            return _filled(_same, (self._module(vars(thing)),), dict(vars(thing)), _fill)
        if isinstance(thing, type):
            members = {k: v for k, v in vars(thing).items() if not isinstance(v, LAYOUT)}
            members.pop("_abc_impl", None)
            first = {
                key: members.pop(key) for key in ("__slots__", "__orig_bases__") & members.keys()
            }
            return _filled(type(thing), (thing.__name__, thing.__bases__, first), members, _fill)
        if isinstance(thing, CellType):
            return CellType, ()
        if isinstance(thing, MethodType):  # such as `predict = model.predict`
            if thing.__name__ not in MUTATORS:
                self._share_if_large("", thing.__self__)
            return MethodType, (thing.__func__, thing.__self__)
        if isinstance(thing, staticmethod | classmethod):
            return type(thing), (thing.__func__,)
        if type(thing) is property:
            return property, (thing.fget, thing.fset, thing.fdel)
        if isinstance(thing, CACHED):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        if type(thing) is np.ndarray and thing.dtype.kind in "biuf" and not thing.any():
            return np.zeros, (thing.shape, thing.dtype)  # which take memory only where written
        reduce = copyreg.dispatch_table.get(type(thing))
        return reduce(thing) if reduce else thing.__reduce_ex__(5)

    def _function(self, function: FunctionType) -> Any:
        code, namespace = function.__code__, function.__globals__
        codes = list(nested(code))
        if code.co_name != "__init__":  # Setting up an object changes none that exists.
            self.codes += codes
        names = {name for part in codes for name in part.co_names}
        for step in (step for part in codes for step in dis.get_instructions(part)):
            if step.opname == "IMPORT_NAME":
                self.libraries.add(step.argval.partition(".")[0])
        everything = names & {"globals", "eval", "exec"}
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        parameters = reversed(code.co_varnames[: code.co_argcount])
        state = (
            {name: value for name, value in namespace.items() if everything or name in names},
            {name: cell.cell_contents for name, cell in cells.items() if cell != CellType()},
            dict(zip(parameters, reversed(function.__defaults__ or ()), strict=False)),
            {**vars(function), "__kwdefaults__": function.__kwdefaults__},
        )
        basics = {key: namespace[key] for key in ("__builtins__", "__file__") & namespace.keys()}
        arguments = code, self._module(namespace), basics, function.__closure__
        return _filled(_new_function, arguments, state, _fill_function)

    def _module(self, namespace: dict[str, Any]) -> ModuleType:
        return self._modules.setdefault(id(namespace), ModuleType(str(namespace.get("__name__"))))


def _has_parts_to_copy(value: Any) -> bool:
    """Code is copied at any size, and so are the user's objects, unless they make up a model."""
    if isinstance(value, list | tuple | dict):
        items = value.values() if isinstance(value, dict) else value
        return len(value) < 100 and any(_is_users(type(item)) for item in items)
    if _is_users(type(value)):
        is_node = type(value) in map(type, getattr(value, "__dict__", {}).values())
        return not is_node
    return isinstance(value, CODE)


def _is_users(code: Any) -> bool:
    if isinstance(code, FunctionType):
        return is_own(code.__globals__)
    module = sys.modules.get(code.__module__) if isinstance(code, type) else code
    return isinstance(module, ModuleType) and is_own(vars(module))


def _library(thing: Any) -> str:
    if isinstance(thing, ModuleType):
        return thing.__name__.partition(".")[0]
    owner = thing if isinstance(thing, FunctionType | type) else type(thing)
    return str(owner.__module__).partition(".")[0]


def _filled(make: Any, arguments: tuple[Any, ...], state: Any, fill: Any) -> Any:
    """A thing is made first and filled afterwards, since its contents may refer to it."""
    return make, arguments, state, None, None, fill


def _same(thing: Any) -> Any:
    return thing


def _fill(thing: Any, members: dict[str, Any]) -> None:
    for name, value in members.items():
        setattr(thing, name, value)


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _new_function(code: CodeType, module: ModuleType, basics: dict[str, Any], cells: Any) -> Any:
    vars(module).update(basics)
    return FunctionType(code, vars(module), closure=cells)


def _fill_function(function: FunctionType, state: tuple[dict[str, Any], ...]) -> None:
    used, enclosed, defaults, members = state
    function.__globals__.update(used)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        if name in enclosed:
            cell.cell_contents = enclosed[name]
    function.__defaults__ = tuple(reversed(defaults.values())) or None
    _fill(function, members)
