"""The bodies and contacts of many pymunk spaces as arrays: the one user of `pymunk.batch`.

That module is experimental and checks nothing, so pymunk is pinned and a test holds its layout.
pymunk's Python wrappers cost more than moving twenty robots, so its C functions are used instead.
"""

import threading
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pymunk
from pymunk import batch
from pymunk._chipmunk_cffi import ffi, lib
from pymunk.batch import ArbiterFields
from pymunk.batch import BodyFields as Fields

from worlds.arrays import Floats, Ints

__all__ = ["MOTION", "Fields", "Spaces", "Touches", "forget_push_outs", "halt", "set_rates"]

MOTION = Fields.ANGLE | Fields.POSITION | Fields.VELOCITY | Fields.ANGULAR_VELOCITY
_TOUCH = (
    ArbiterFields.BODY_A_ID
    | ArbiterFields.BODY_B_ID
    | ArbiterFields.NORMAL
    | ArbiterFields.DISTANCE_1
)


_GET, _SET, _GET_TOUCHES = (
    ffi.addressof(lib, f"pmSpace{name}IteratorFuncBatched")
    for name in ("BodyGet", "BodySet", "Arbiter")
)


class _Request:
    """A `batch.Buffer`, and the record that tells pymunk's C functions what to do with it."""

    def __init__(self) -> None:
        self.buffer, self.record = batch.Buffer(), ffi.new("pmBatchedData *")
        self.record.floatArray = self.buffer._float_arr
        self.record.intArray = self.buffer._int_arr

    def begin(self, fields: Fields | ArbiterFields) -> Any:
        """Go back to the buffer's start. Each space then carries on where the last one stopped."""
        self.buffer.clear()
        self.record.fields = fields.value
        return self.record


class _Requests(threading.local):
    """pymunk never frees a buffer, so each thread keeps one pair."""

    def __init__(self) -> None:
        self.reading, self.writing = _Request(), _Request()


_requests = _Requests()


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
        self._handles = [space._space for space in self._spaces]  # which live as long as those
        counts = {len(_read([handle], Fields.ANGLE)) for handle in self._handles}
        if len(counts) != 1:
            raise ValueError(f"the spaces must have equally many bodies, not {sorted(counts)}")
        self.shape = len(self._spaces), counts.pop()

    def read(self, fields: Fields) -> Floats:
        return _read(self._handles, fields).reshape(*self.shape, -1)

    def write(self, fields: Fields, values: Floats) -> None:
        """Set these fields of every body, the static ones too."""
        record = self._to_write(fields, values)
        for handle in self._handles:
            lib.cpSpaceEachBody(handle, _SET, record)

    def restart(self, fields: Fields, values: Floats) -> None:
        """The same with the shapes taken out, so that contacts and their order start afresh."""
        record = self._to_write(fields, values)
        for space, handle in zip(self._spaces, self._handles, strict=True):
            shapes = [shape._shape for shape in space.shapes]
            for shape in shapes:
                lib.cpSpaceRemoveShape(handle, shape)
            lib.cpSpaceEachBody(handle, _SET, record)
            lib.cpSpaceSetCurrentTimeStep(handle, 0)
            lib.cpSpaceSetShapeIDCounter(handle, 0)
            for shape in shapes:
                lib.cpSpaceAddShape(handle, shape)

    def push(self, forces: Floats, duration: float) -> Floats:
        """Write the forces, step, and read the `MOTION`, visiting each space only once."""
        given, taken = self._to_write(Fields.FORCE, forces), _requests.reading.begin(MOTION)
        each_body, step = lib.cpSpaceEachBody, lib.cpSpaceStep
        for handle in self._handles:
            each_body(handle, _SET, given)
            step(handle, duration)
            each_body(handle, _GET, taken)
        return np.frombuffer(_requests.reading.buffer.float_buf()).reshape(*self.shape, -1).copy()

    def step(self, duration: float) -> None:
        """Advance every space. This clears the forces, and runs no post-step callbacks."""
        for handle in self._handles:
            lib.cpSpaceStep(handle, duration)

    def touches(self) -> Touches:
        buffer, record, sizes = _requests.reading.buffer, _requests.reading.begin(_TOUCH), []
        found = record.intArray
        for handle in self._handles:
            lib.cpSpaceEachCachedArbiter(handle, _GET_TOUCHES, record)
            sizes.append(found.num)
        ids = np.frombuffer(buffer.int_buf(), np.intp).reshape(-1, 2)
        values = np.frombuffer(buffer.float_buf()).reshape(-1, 3)
        ends = np.array(sizes) // 2
        return Touches(ends, ids.astype(np.int64), values[:, :2].copy(), values[:, 2].copy())

    def _to_write(self, fields: Fields, values: Floats) -> Any:
        if values.shape != (wanted := (*self.shape, _columns(fields))):
            raise ValueError(f"{fields} needs an array {wanted}, not {values.shape}")
        _requests.writing.buffer.set_float_buf(np.ascontiguousarray(values, float))
        return _requests.writing.begin(fields)


def forget_push_outs(bodies: Iterable[pymunk.Body]) -> None:
    """Cancel the pushes by which the next step would undo these bodies' overlaps."""
    for body in bodies:
        lib.cpBodyUpdatePosition(body._body, 0)


def halt(space: pymunk.Space) -> None:
    """Bring a space's bodies to rest, with no pushes pending and no impulses in its joints."""
    damping, space.damping = space.damping, 0
    lib.cpSpaceStep(space._space, 1e-200)  # So short a step limits impulses to nothing.
    space.damping = damping


def set_rates(motors: Iterable[pymunk.SimpleMotor], rates: Iterable[float]) -> None:
    for motor, rate in zip(motors, rates, strict=True):
        lib.cpSimpleMotorSetRate(motor._constraint, rate)


@cache
def _columns(fields: Fields) -> int:
    return batch.get_body_layout(fields).float_stride


def _read(handles: list[Any], fields: Fields) -> Floats:
    record = _requests.reading.begin(fields)
    for handle in handles:
        lib.cpSpaceEachBody(handle, _GET, record)
    return np.frombuffer(_requests.reading.buffer.float_buf()).copy()
