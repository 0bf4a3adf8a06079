"""Everything in the arenas but the animat: where it is, how it looks, and what rays meet."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from worlds.animat import geometry
from worlds.animat.scene import AnimatScene, Arena, Thing
from worlds.arrays import Bools, Floats, Ints
from worlds.frame import Point, Role

AWAY = 1e12  # where a thing waits before it is placed, or after it is eaten
OVAL_CORNERS = 64  # pymunk has no ellipse; this polygon is within 0.12% of one
UNIT_BOX = np.array([(1.0, 1.0), (-1, 1), (-1, -1), (1, -1)])
_TURNS = np.linspace(0, math.tau, OVAL_CORNERS, endpoint=False)
UNIT_OVAL = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


class Kind(NamedTuple):
    """What one thing is, in every arena alike."""

    name: str  # for messages
    role: Role
    thing: Thing


class Things:
    """A task's own things come first, then the scene's objects, then any walls."""

    def __init__(self, scene: AnimatScene, size: int, own: Sequence[Kind] = ()) -> None:
        self.arena = arena = scene.arena
        objects = [
            Kind(f"objects.{index}", "movable" if thing.movable else thing.role, thing)
            for index, thing in enumerate(scene.objects)
            for _ in range(thing.count)
        ]
        self.kinds = [*own, *objects, *(_walls(arena) if arena.boundary == "walls" else [])]
        self.objects = range(len(own), len(own) + len(objects))
        self.extent = np.array([arena.width, arena.height])
        shifts = (0, -1, 1) if arena.boundary == "wrap" else (0,)
        self.images = np.array(list(product(shifts, shifts))) * self.extent
        self._boxes = np.array([kind.thing.shape == "box" for kind in self.kinds], dtype=bool)
        self._tangible = np.flatnonzero([kind.role != "leader" for kind in self.kinds])
        self.as_written = np.array([_row(kind.thing) for kind in self.kinds]).reshape(-1, 5)
        self.wrap(self.as_written[:, :2], where=self.as_written[:, :1] < AWAY)
        self.table: Floats = np.tile(self.as_written, (size, 1, 1))  # (arenas, things, 5)

    def ray_lengths(self, poses: Floats, arenas: Ints, fan: Floats, reach: float) -> Floats:
        """Cast in each of `arenas` from its row of `poses`, which has one for every arena."""
        origins = poses.take(arenas, axis=0)
        return geometry.ray_lengths(
            origins, arenas, self.table, self._boxes, self.images, fan, reach
        )

    def are_clear(
        self, points: Floats, arenas: Ints, room: float, among: Ints | None = None
    ) -> Bools:
        """Whether each point has `room` from the things `among`, or else all it could touch."""
        among = self._tangible if among is None else among
        return geometry.are_clear(points, arenas, self.table, among, self._boxes, self.images, room)

    def holds(self, arena: int, index: int, point: Point, tolerance: float) -> bool:
        """Whether `point` is in one thing, or about `tolerance` from it."""
        points = np.array([point], dtype=float)
        return not self.are_clear(points, np.array([arena]), float(tolerance), np.array([index]))[0]

    def wrap(self, points: Floats, where: Bools | bool = True) -> None:
        """Bring `points` back into a wrapping arena, in place."""
        if self.arena.boundary == "wrap":
            np.mod(points, self.extent, out=points, where=where)

    def shortest(self, offsets: Floats) -> Floats:
        """The same offsets, taken the short way round if the arena wraps."""
        if self.arena.boundary == "wrap":
            offsets = offsets - np.rint(offsets / self.extent) * self.extent
        return offsets

    def present(self, arena: int) -> list[int]:
        return [int(index) for index in np.flatnonzero(self.table[arena, :, 0] < AWAY)]

    def corners(self, arena: int, index: int, placed: bool = True) -> tuple[Point, ...]:
        """The outline of a box or an oval: where it is, or else about its own centre."""
        x, y, angle, *half_size = self.table[arena, index]
        points = (UNIT_BOX if self._boxes[index] else UNIT_OVAL) * half_size
        if placed:
            cos, sin = math.cos(angle), math.sin(angle)
            points = points @ [[cos, sin], [-sin, cos]] + (x, y)
        return tuple(map(tuple, points.tolist()))


def _row(thing: Thing) -> list[float]:
    position = (AWAY, AWAY) if thing.position == "random" else thing.position
    angle = 0 if thing.angle_degrees == "random" else math.radians(thing.angle_degrees)
    return [*position, angle, *thing.half_size]


def _walls(arena: Arena) -> list[Kind]:
    """Four boxes as large as the arena itself, so that nothing can be pushed through one."""
    width, height = arena.width, arena.height
    across, upright = (3 * width, height), (width, 3 * height)
    sides = [(0.5, -0.5, across), (0.5, 1.5, across), (-0.5, 0.5, upright), (1.5, 0.5, upright)]
    return [
        Kind(
            "a wall",
            "wall",
            Thing.model_construct(shape="box", position=(x * width, y * height), size=size),
        )
        for x, y, size in sides
    ]
