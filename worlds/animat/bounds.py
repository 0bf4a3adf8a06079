"""The arena's rectangle, whose opposite edges may be joined."""

from itertools import product

import numpy as np
from numba import njit

from worlds.animat.scene.objects import Arena
from worlds.arrays import Bools, Floats

ABSENT = 1e12  # the coordinates of what is not yet placed, or is eaten: out of every query's reach


class Bounds:
    """The size of the arena, and the arithmetic of going round it if it wraps."""

    def __init__(self, arena: Arena) -> None:
        self.wraps = arena.boundary == "wrap"
        self.extent: Floats = np.array([arena.width, arena.height])
        shifts = (0, -1, 1) if self.wraps else (0,)
        # Where everything repeats: just (0, 0), unless the arena wraps.
        self.wrap_offsets: Floats = np.array(list(product(shifts, shifts))) * self.extent

    def wrap(self, points: Floats) -> None:
        """Bring `points` (…, 2) back into a wrapping arena, in place. The absent stay absent."""
        if self.wraps:
            _wrap(points, self.extent)

    def shortest(self, offsets: Floats) -> Floats:
        """The same offsets, taken the short way round if the arena wraps."""
        if self.wraps:
            offsets = offsets - np.rint(offsets / self.extent) * self.extent
        return offsets

    def contains(self, points: Floats) -> Bools:
        return np.asarray(((points >= 0) & (points <= self.extent)).all(axis=-1))


@njit(cache=True)
def _wrap(points: Floats, extent: Floats) -> None:
    for index in np.ndindex(points.shape):
        if not 0 <= points[index] < extent[index[-1]] and points[index] != ABSENT:
            points[index] %= extent[index[-1]]
