"""The bodies and contacts of many pymunk spaces as arrays: the one user of `pymunk.batch`.

That module is experimental and checks nothing, so pymunk is pinned and a test holds its layout.
"""

import threading
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pymunk
from pymunk import batch
from pymunk.batch import ArbiterFields
from pymunk.batch import BodyFields as Fields

from worlds.arrays import Floats, Ints

__all__ = ["Fields", "Spaces", "Touches"]

_TOUCH = (
    ArbiterFields.BODY_A_ID
    | ArbiterFields.BODY_B_ID
    | ArbiterFields.NORMAL
    | ArbiterFields.DISTANCE_1
)


class _Buffers(threading.local):
    """pymunk never frees a buffer, so each thread keeps one pair."""

    def __init__(self) -> None:
        self.reading, self.writing = batch.Buffer(), batch.Buffer()


_buffers = _Buffers()


class Touches(NamedTuple):
    """The pairs of shapes that touched in a space's last `collision_persistence` steps.

    They come space by space, and within one in an order that differs from run to run.
    """

    ends: Ints  # (spaces,): where each one's rows end
    ids: Ints  # (pairs, 2): the `Body.id` of each side
    normals: Floats  # (pairs, 2), from the first to the second
    gaps: Floats  # (pairs,): below zero for an overlap, and zero if they have parted


class Spaces:
    """Some spaces with equally many bodies, none of which is added or removed later.

    Arrays are (spaces, bodies, columns). Bodies come in the order in which they were added, the
    static ones last, with `Space.static_body` among them once it has been used. The columns are
    those asked for out of: angle, x, y, velocity x, y, angular velocity, force x, y, torque.
    """

    def __init__(self, spaces: Iterable[pymunk.Space]) -> None:
        self._spaces = list(spaces)
        counts = {len(_read([space], Fields.ANGLE)) for space in self._spaces}
        if len(counts) != 1:
            raise ValueError(f"the spaces must have equally many bodies, not {sorted(counts)}")
        self.shape = len(self._spaces), counts.pop()
        self._columns: dict[Fields, int] = {}

    def read(self, fields: Fields) -> Floats:
        return _read(self._spaces, fields).reshape(*self.shape, -1)

    def write(self, fields: Fields, values: Floats) -> None:
        """Set these fields of every body, the static ones too."""
        if fields not in self._columns:
            self._columns[fields] = batch.get_body_layout(fields).float_stride
        if values.shape != (wanted := (*self.shape, self._columns[fields])):
            raise ValueError(f"{fields} needs an array {wanted}, not {values.shape}")
        buffer = _buffers.writing
        for space, rows in zip(self._spaces, np.ascontiguousarray(values, float), strict=True):
            buffer.set_float_buf(rows)
            batch.set_space_bodies(space, fields, buffer)

    def step(self, duration: float) -> None:
        """Advance every space. This clears the forces."""
        for space in self._spaces:
            space.step(duration)

    def touches(self) -> Touches:
        buffer, sizes = _buffers.reading, []
        buffer.clear()
        for space in self._spaces:
            batch.get_space_arbiters(space, _TOUCH, buffer)
            sizes.append(len(buffer.int_buf()))
        ids = np.frombuffer(buffer.int_buf(), np.intp).reshape(-1, 2)
        values = np.frombuffer(buffer.float_buf()).reshape(-1, 3)
        ends = np.array(sizes) // (2 * ids.itemsize)
        return Touches(ends, ids.astype(np.int64), values[:, :2].copy(), values[:, 2].copy())


def _read(spaces: list[pymunk.Space], fields: Fields) -> Floats:
    buffer = _buffers.reading
    buffer.clear()
    for space in spaces:
        batch.get_space_bodies(space, fields, buffer)
    return np.frombuffer(buffer.float_buf()).copy()
