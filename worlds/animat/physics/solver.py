"""The moves of a robot without inertia that need pymunk: pushing things, and being wedged."""

import math
import weakref

import numpy as np
import pymunk

from worlds.animat.physics.space import JAM, ONLY_OBJECTS, ROBOT, ArenaSpace
from worlds.animat.state import State
from worlds.arrays import Floats
from worlds.frame import Point
from worlds.pymunk_batch import MOTION, Fields, Spaces, forget_push_outs

SPEEDS = Fields.VELOCITY | Fields.ANGULAR_VELOCITY


class Solver(ArenaSpace):
    """Each move starts afresh from the state, so it serves any arena with the same fixed things."""

    def __init__(self, state: State, arena: int) -> None:
        super().__init__(state, arena)
        self._animat, (self._body,) = state.scene.animat, self.robots
        self._loose = {shape for shape, index in self.indices.items() if index in self.movables}
        _ = self.space.static_body  # Walls may come later, but no more bodies.
        self._alone, self._indices = Spaces([self.space]), np.array(list(self.movables), dtype=int)
        self._rows = slice(1, 1 + len(self.movables))  # theirs among the bodies
        self._at_rest = np.zeros((*self._alone.shape, 3))
        self._touching: dict[pymunk.Shape, float] = {}  # with the angle of the contact
        # A handler holds its space. Held strongly, used spaces pile up between full collections.
        weakly = weakref.proxy(self.space)
        pymunk.Space.on_collision(weakly, ROBOT, pre_solve=_note_contact, data=self._touching)

    def move(
        self, arena: int, pose: list[float], move: list[float], substeps: int
    ) -> tuple[list[float], bool]:
        """Try to add `move` to `pose`: the pose that results, and whether it was a crash."""
        self.arena = arena
        self._touching.clear()
        start, step = (pose[0], pose[1]), (move[0], move[1])
        ends, crashed = self._push(start, step, substeps)
        for shape, angle in self._touching.items():
            self.state.contacts.add(arena, self.indices[shape], angle)
        if crashed and self._animat.contact != "slide":
            return pose, True
        if ends is None:
            return [*start, pose[2] + move[2]], crashed
        if self.movables:
            rows = ends[self._rows].take([1, 2, 0], axis=1)
            self.state.bounds.wrap(rows[:, :2])
            self.state.objects.table[arena, self._indices, :3] = rows
        return [*ends[0, 1:3].tolist(), pose[2] + move[2]], crashed

    def _push(self, start: Point, step: Point, substeps: int) -> tuple[Floats | None, bool]:
        """The bodies' `MOTION` after the step, unless it cannot be made; and whether it crashed."""
        stops, moves = self._animat.contact != "slide", step != (0, 0)
        # Set once: setting it again for each substep would discard the solver's answer.
        starts = self._place_bodies(start, (step[0] / substeps, step[1] / substeps))
        crashed = False
        for _ in range(substeps):
            self._alone.step(1)
            crashed = moves and not self._loose.issuperset(self._touching)
            if crashed and stops:
                return None, True
        if not self._touching:
            return self._alone.read(MOTION)[0], False
        if not self._settle():
            return None, moves
        ends = self._alone.read(MOTION)[0]
        shifts = (ends - starts)[:, 1:3].tolist()
        if self._was_thrown(shifts[0], step):
            return None, moves
        return ends, crashed or _is_jammed(shifts[0], step, shifts[self._rows])

    def _place_bodies(self, position: Point, velocity: Point) -> Floats:
        """Put every body where the state says, with only the animat moving. Give their `MOTION`."""
        bounds, rows = self.state.bounds, self.state.objects.table[self.arena][self._indices]
        places, motion = rows[:, :2], np.zeros((*self._alone.shape, 6))
        if bounds.wraps:  # Fixed objects are tiled, but a movable one is fetched to the animat.
            places = bounds.shortest(places - position) + position
        motion[0, 0, 1:5] = *position, *velocity
        motion[0, self._rows, 0], motion[0, self._rows, 1:3] = rows[:, 2], places
        forget_push_outs([self._body, *self.movables.values()])
        self._alone.restart(MOTION, motion)
        self.add_walls_near(2 * self._animat.longest_stride)
        return np.asarray(motion[0])

    def _settle(self) -> bool:
        """Let the solver undo the last substep's overlap; false if the animat stays wedged."""
        self._alone.write(SPEEDS, self._at_rest)
        self._alone.step(1)
        core = (0.5 - JAM) * self._animat.length
        return self.space.point_query_nearest(self._body.position, core, ONLY_OBJECTS) is None

    def _was_thrown(self, moved: list[float], step: Point) -> bool:
        """Whether undoing an overlap sent the animat backwards, or beyond its stride.

        That happens between two corners, whose pushes nearly cancel.
        """
        stride, slop = math.hypot(*step), self.space.collision_slop
        onwards = moved[0] * step[0] + moved[1] * step[1]
        return math.hypot(*moved) > stride + 2 * slop or onwards < -slop * stride


def _is_jammed(moved: list[float], step: Point, gains: list[list[float]]) -> bool:
    """Whether the animat was held back by objects that did not give way.

    Free objects gain the ground that it loses, since all have the same mass.
    """
    lost = math.dist(moved, step)
    held_back = lost > 0.1 * math.hypot(*step) > 0
    return held_back and sum(math.hypot(*gain) for gain in gains) < 0.1 * lost


def _note_contact(
    arbiter: pymunk.Arbiter, _: pymunk.Space, touching: dict[pymunk.Shape, float]
) -> None:
    shape = arbiter.shapes[1]
    if shape not in touching:
        touching[shape] = arbiter.normal.angle
