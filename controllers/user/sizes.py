"""How much data a value holds, even inside compiled objects such as a fitted tree."""

import functools
import pickle
from types import FunctionType, MethodType, ModuleType
from typing import Any

CACHED: Any = type(functools.cache(len))
CODE = (FunctionType, MethodType, ModuleType, type, functools.partial, CACHED)


def is_larger(value: Any, size: int) -> bool:
    """Whether `value` pickles to more than `size` bytes, not counting code."""
    counter = _ByteCounter(size)
    try:
        counter.dump(value)
    except Exception as error:
        return isinstance(error, OverflowError | RecursionError)
    return False


class _ByteCounter(pickle.Pickler):
    """Pickles into nothing, and gives up once `room` is used."""

    def __init__(self, room: int) -> None:
        self._room = room
        super().__init__(self, protocol=5)

    def write(self, content: Any) -> None:
        self._room -= memoryview(content).nbytes
        if self._room < 0:
            raise OverflowError

    def persistent_id(self, thing: Any) -> int | None:
        return 0 if isinstance(thing, CODE) else None
