"""Bringing columns of mixed scale into 0..1."""

from typing import Self

import numpy as np

from learners.arrays import Floats
from learners.saved import Arrays, Saved

NARROWEST = 1e-30  # a column with a smaller range counts as constant


class Scale:
    """The value that maps to 0 in each column, and the distance from there to 1."""

    def __init__(self, low: Floats, span: Floats) -> None:
        self.low, self.span = low, span
        # For one row, the arithmetic would take longer than the prediction.
        self._idle = not low.any() and (span == 1).all()

    @classmethod
    def identity(cls, columns: int) -> Self:
        return cls(np.zeros(columns), np.ones(columns))

    @classmethod
    def of(cls, table: Floats) -> Self:
        """Each column's range, unless the whole table is within 0..1 as Thornton's data are."""
        low, high = table.min(axis=0), table.max(axis=0)
        if low.min() >= 0 and high.max() <= 1:
            return cls.identity(len(low))
        return cls(low, np.where(high - low < NARROWEST, 1.0, high - low))

    @classmethod
    def restore(cls, saved: Saved, name: str, columns: int) -> Self:
        low = saved.floats(f"{name}_low", (columns,))
        return cls(low, saved.floats(f"{name}_span", (columns,), least=NARROWEST))

    def to_arrays(self, name: str) -> Arrays:
        return {f"{name}_low": self.low, f"{name}_span": self.span}

    def apply(self, table: Floats) -> Floats:
        return table if self._idle else (table - self.low) / self.span

    def undo(self, table: Floats) -> Floats:
        return table.copy() if self._idle else table * self.span + self.low
