"""Records of a run that take bounded memory, and whose past states stay valid for rewinding."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from worlds.arrays import Floats

BINS = 256


class RingBuffer:
    """The last `length` rows of a series. A `tail` is a view, and is never overwritten."""

    def __init__(self, length: int, row_type: DTypeLike) -> None:
        self._length, self._end = length, 0
        self._rows = np.empty(min(2 * length, 128), row_type)

    def append(self, row: Any) -> None:
        if self._end == len(self._rows):
            kept = self.tail
            self._rows, self._end = np.concatenate([kept, np.empty_like(kept)]), len(kept)
        self._rows[self._end] = row
        self._end += 1

    @property
    def tail(self) -> NDArray[Any]:
        return self._rows[max(self._end - self._length, 0) : self._end]


class Curve(NamedTuple):
    """A whole series as totals over bins, which merge in pairs when there are too many."""

    totals: tuple[float, ...] = ()
    width: int = 1
    size: int = 0

    def plus(self, value: float) -> "Curve":
        totals, width, size = self
        if size == BINS * width:
            totals, width = tuple(map(sum, zip(totals[::2], totals[1::2], strict=True))), 2 * width
        if size % width:
            return Curve((*totals[:-1], totals[-1] + value), width, size + 1)
        return Curve((*totals, value), width, size + 1)

    @property
    def means(self) -> Floats:
        counts = np.minimum(self.size - self.width * np.arange(len(self.totals)), self.width)
        return np.asarray(self.totals / counts, dtype=float)
