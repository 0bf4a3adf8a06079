"""A robot's own streams of `random` and `numpy.random`, put in place while its code runs."""

import random
import sys
import threading
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager
from typing import Any

import numpy as np

# The generators belong to the whole process, so threads take turns with them.
TURN = threading.RLock()

_numpy: Any = np.random  # for the process-wide generator, which its type stubs describe in part
_seed_python = random.Random.seed


class Chance:
    """The states of the two generators. Swapping Python's is slow, so `python` can leave it out."""

    def __init__(self, seed: int, python: bool = True) -> None:
        self._bits = np.random.MT19937(seed)
        self._state = random.Random(seed).getstate() if python else None

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call `function` with these streams. Use it inside `borrowed_generators`."""
        _numpy.set_bit_generator(self._bits)
        if self._state is None:
            return function(*arguments)
        random.setstate(self._state)
        result = function(*arguments)
        self._state = random.getstate()
        return result


def may_draw(libraries: Set[str]) -> tuple[bool, bool]:
    """Whether code that uses `libraries` could draw from any generator, and from Python's."""
    others = libraries - (sys.stdlib_module_names - {"random", "importlib", "pickle", "_pickle"})
    return bool(others), bool(others - {"numpy"})


def position() -> object:
    """Something that changes whenever either generator is drawn from or seeded."""
    _, key, *rest = _numpy.get_state()
    return random.getstate(), key.tobytes(), rest


@contextmanager
def borrowed_generators() -> Iterator[None]:
    """Restore the caller's generators afterwards. Meanwhile, they seed new ones given no seed."""
    with TURN:
        bits, state = _numpy.get_bit_generator(), _numpy.get_state(legacy=False)
        python_state = random.getstate()
        entropy, seed = _numpy.bit_generator.randbits, random.Random.seed
        _numpy.bit_generator.randbits = _entropy
        random.Random.seed = _seed  # type: ignore[method-assign,assignment]
        try:
            yield
        finally:
            _numpy.bit_generator.randbits = entropy
            random.Random.seed = seed  # type: ignore[method-assign]
            _numpy.set_bit_generator(bits)
            _numpy.set_state(state)
            random.setstate(python_state)


def _entropy(bits: int) -> int:
    return int.from_bytes(_numpy.bytes(bits // 8))


def _seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
    _seed_python(generator, _entropy(128) if a is None else a, version)
