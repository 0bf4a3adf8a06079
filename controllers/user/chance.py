"""A robot's own streams of `random` and `numpy.random`, put in place while its code runs."""

import _random
import ctypes
import pickle
import random
import sys
import threading
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager
from typing import Any

import numpy as np

# The generators belong to the whole process, so threads take turns with them.
TURN = threading.RLock()

_numpy: Any = np.random
_python: Any = vars(random)["_inst"]  # the generator behind `random.random` and the rest
_seed_python = random.Random.seed


def _memory(generator: random.Random) -> memoryview:
    """A generator's state in place: plain numbers after the object's header.

    Copying these is a hundred times quicker than `getstate` and `setstate`.
    """
    start, end = object.__basicsize__, _random.Random.__basicsize__
    return memoryview((ctypes.c_char * (end - start)).from_address(id(generator) + start)).cast("B")


_python_state = _memory(_python)


class Chance:
    """The states of the two generators."""

    def __init__(self, seed: int) -> None:
        generator = random.Random(seed)
        self._state, self._gauss = bytes(_memory(generator)), None
        self._bits = np.random.MT19937(seed)

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call `function` with these streams. Use it inside `borrowed_generators`."""
        _numpy.set_bit_generator(self._bits)
        _python_state[:], _python.gauss_next = self._state, self._gauss
        result = function(*arguments)
        self._state, self._gauss = _python_state.tobytes(), _python.gauss_next
        return result


def may_draw(libraries: Set[str]) -> bool:
    """Whether code that uses `libraries` could draw from the generators."""
    harmless = sys.stdlib_module_names - {"random", "importlib", "pickle", "_pickle"}
    return bool(libraries - harmless)


def owner_of(thing: Any) -> str | None:
    """The library whose process-wide generator this is, or is a method of."""
    generator = getattr(thing, "__self__", thing) if callable(thing) else thing
    return {id(_python): "random", id(_numpy.bytes.__self__): "numpy"}.get(id(generator))


def position() -> object:
    """Something that changes whenever either generator is drawn from or seeded."""
    return _python_state.tobytes(), pickle.dumps(_numpy.get_state(legacy=False))


@contextmanager
def borrowed_generators() -> Iterator[None]:
    """Restore the caller's generators afterwards. Meanwhile, they seed new ones given no seed."""
    with TURN:
        bits, state = _numpy.get_bit_generator(), _numpy.get_state(legacy=False)
        python_state, gauss = _python_state.tobytes(), _python.gauss_next
        entropy, seed = _numpy.bit_generator.randbits, random.Random.seed
        _numpy.bit_generator.randbits = _entropy
        random.Random.seed = _seed  # type: ignore[method-assign,assignment]
        try:
            yield
        finally:
            _numpy.bit_generator.randbits = entropy
            random.Random.seed = seed  # type: ignore[method-assign]
            _numpy.set_bit_generator(bits)
            if state["has_gauss"]:  # the spare normal number, which a swap drops
                _numpy.set_state(state)
            _python_state[:], _python.gauss_next = python_state, gauss


def _entropy(bits: int) -> int:
    return int.from_bytes(_numpy.bytes(bits // 8))


def _seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
    _seed_python(generator, _entropy(128) if a is None else a, version)
