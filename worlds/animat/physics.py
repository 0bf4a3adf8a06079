"""One arena as a pymunk `Space`, which decides every contact and push.

The floor is taken to be so rough that nothing coasts: each cycle ends with everything at rest.
"""

import math
import weakref

import numpy as np
import pymunk

from worlds.animat.scene import Animat
from worlds.animat.things import Things
from worlds.frame import Point

ANIMAT = 1  # a collision type
ONLY_SOLIDS, NOT_SOLID = pymunk.ShapeFilter(mask=1), pymunk.ShapeFilter(categories=2)
SLOP = 0.005  # resting overlap, in body lengths
JAM = 0.1  # an overlap this deep, in body lengths, is more than contact
EDIBLE = ("food", "hazard")


class Solver:
    """Built afresh for each episode, so that no episode depends on the one before it."""

    def __init__(self, things: Things, arena: int, animat: Animat) -> None:
        self._things, self._arena, self._animat = things, arena, animat
        self.space = pymunk.Space()
        self.space.solver_mode = pymunk.SolverMode.BASELINE  # the same on every processor
        self.space.iterations = 30
        self.space.collision_slop = SLOP * animat.length
        self.space.collision_bias = 0  # undo an overlap in a single step

        self._body = pymunk.Body(1, math.inf)  # the wheels alone decide the heading
        self._disc = pymunk.Circle(self._body, animat.length / 2)
        self._disc.collision_type = ANIMAT
        self._disc.filter = NOT_SOLID
        self.space.add(self._body, self._disc)

        self._indices: dict[pymunk.Shape, int] = {}
        self._movables: dict[int, pymunk.Body] = {}
        for index in things.present(arena):
            if things.kinds[index].role != "leader":
                self._add(index)
        self._fixed = {
            shape
            for shape, index in self._indices.items()
            if not shape.sensor and index not in self._movables
        }
        self._touching: set[pymunk.Shape] = set()
        # A handler holds its space. Held strongly, used spaces pile up between full collections.
        weakly = weakref.proxy(self.space)
        pymunk.Space.on_collision(weakly, ANIMAT, pre_solve=_note_contact, data=self._touching)

        # pymunk moves bodies first and looks afterwards, so no substep may carry a centre
        # more than half way to the surface that it is about to cross.
        halves = [things.table[arena, index, 3:].min() for index in self._movables]
        self._longest_substep = min([animat.length / 2, *halves]) / 2

    def move(self, pose: list[float], move: list[float]) -> tuple[list[float], bool, list[int]]:
        """Try to add `move` to `pose`: the pose that results, any crash, and what was eaten."""
        start, step = (pose[0], pose[1]), (move[0], move[1])
        stops, moves = self._animat.contact == "stop", step != (0, 0)
        if stops and moves and not self._movables:
            # A stuck animat asks this every cycle, and one query is far cheaper than stepping.
            end = start[0] + step[0], start[1] + step[1]
            if self.space.point_query_nearest(end, self._animat.length / 2, ONLY_SOLIDS):
                return pose, True, []
        self._stand_at(start)
        substeps = max(1, math.ceil(math.hypot(*step) / self._longest_substep - 1e-9))
        # Set once: setting it again for each substep would discard the solver's answer.
        self._body.velocity = step[0] / substeps, step[1] / substeps
        self._touching.clear()
        before = [body.position for body in self._movables.values()]
        crashed, eaten = False, set()
        for _ in range(substeps):
            self.space.step(1)
            crashed = moves and not self._fixed.isdisjoint(self._touching)
            if crashed and stops:
                return pose, True, []
            for shape in [shape for shape in self._touching if shape.sensor]:
                self._touching.remove(shape)
                if self._can_reach(shape):
                    eaten.add(self._indices[shape])
        if self._touching:
            if not self._settle() or self._was_thrown(start, step):
                return [*start, pose[2] if stops else pose[2] + move[2]], moves, []
            crashed = crashed or self._is_jammed(start, step, before)
            if crashed and stops:
                return pose, True, []
        for index, body in self._movables.items():
            row = self._things.table[self._arena, index]
            row[:3] = *body.position, body.angle
            self._things.wrap(row[:2])
        return [*self._body.position, pose[2] + move[2]], crashed, sorted(eaten)

    def renew(self, index: int) -> None:
        """Hear that something edible has moved or gone."""
        for shape in [shape for shape, own in self._indices.items() if own == index]:
            self.space.remove(shape)
            del self._indices[shape]
        if index in self._things.present(self._arena):
            self._add(index)

    def overlap(self, position: Point) -> str | None:
        """Say what is sunk in what, if the animat at `position` or a movable thing is."""
        self._stand_at(position)
        names = {shape: self._things.kinds[index].name for shape, index in self._indices.items()}
        names[self._disc] = "the animat"
        bodies = [self._body, *self._movables.values()]
        for body in bodies:
            self.space.reindex_shapes_for_body(body)
        deep = JAM * self._animat.length
        for body in bodies:
            (shape,) = body.shapes
            # A shape query finds no depth where two centres coincide, so ask about those too.
            sunk: list[pymunk.Shape | None] = [
                hit.shape for hit in self.space.point_query(body.position, 0, ONLY_SOLIDS)
            ]
            for other, contact in self.space.shape_query(shape):
                sunk += [other for point in contact.points if point.distance < -deep]
            for host in sunk:
                if host and host is not shape and not host.sensor:
                    return f"{names[shape]} overlaps {names[host]}"
        return None

    def _add(self, index: int) -> None:
        things, kind = self._things, self._things.kinds[index]
        x, y, angle, half_width, _ = things.table[self._arena, index].tolist()
        # In a wrapping arena fixed things are tiled, and a movable one is fetched to the animat.
        body, places = (
            self.space.static_body,
            [(x + dx, y + dy) for dx, dy in things.images.tolist()],
        )
        if kind.thing.movable:
            body, places, angle = pymunk.Body(), [(0, 0)], 0
            self._movables[index] = body
            self.space.add(body)
        for place in places:
            shape: pymunk.Shape
            if kind.thing.shape == "circle":
                shape = pymunk.Circle(body, half_width, place)
            else:
                corners = things.corners(self._arena, index, placed=False)
                shape = pymunk.Poly(
                    body, corners, pymunk.Transform.translation(*place).rotated(angle)
                )
            if kind.thing.movable:
                shape.mass = 1
            if kind.role in EDIBLE:
                shape.sensor, shape.filter = True, NOT_SOLID
            self.space.add(shape)
            self._indices[shape] = index

    def _stand_at(self, position: Point) -> None:
        """Put every body where the arrays say, at rest and with no push-out pending."""
        pymunk.Body.update_position(self._body, 0)
        self._body.position = position
        for index, body in self._movables.items():
            pymunk.Body.update_position(body, 0)
            x, y, angle = self._things.table[self._arena, index, :3].tolist()
            if len(self._things.images) > 1:
                x, y = self._things.shortest(np.subtract((x, y), position)) + position
            body.angle, body.position = angle, (x, y)
            body.velocity, body.angular_velocity = (0, 0), 0

    def _can_reach(self, food: pymunk.Shape) -> bool:
        """Whether nothing solid is in between. In a substep the body may overlap a thin wall."""
        centre = self._body.position
        nearest = food.point_query(centre)
        if nearest.distance <= 0:
            return True
        return self.space.segment_query_first(centre, nearest.point, 0, ONLY_SOLIDS) is None

    def _was_thrown(self, start: Point, step: Point) -> bool:
        """Whether undoing an overlap sent the animat backwards, or beyond its stride.

        That happens between two corners, whose pushes nearly cancel.
        """
        moved, slop = self._body.position - start, self.space.collision_slop
        stride = math.hypot(*step)
        return moved.length > stride + 2 * slop or moved.dot(step) < -slop * stride

    def _is_jammed(self, start: Point, step: Point, before: list[pymunk.Vec2d]) -> bool:
        """Whether the animat was held back by things that did not give way.

        Free things gain the ground that it loses, since all have the same mass.
        """
        lost = (self._body.position - start - step).length
        bodies = zip(self._movables.values(), before, strict=True)
        gained = sum((body.position - place).length for body, place in bodies)
        return lost > 0.1 * math.hypot(*step) > 0 and gained < 0.1 * lost

    def _settle(self) -> bool:
        """Let the solver undo the last substep's overlap; false if the animat stays wedged."""
        for body in (self._body, *self._movables.values()):
            body.velocity, body.angular_velocity = (0, 0), 0
        self.space.step(1)
        core = (0.5 - JAM) * self._animat.length
        return self.space.point_query_nearest(self._body.position, core, ONLY_SOLIDS) is None


def _note_contact(arbiter: pymunk.Arbiter, _: pymunk.Space, touching: set[pymunk.Shape]) -> None:
    touching.add(arbiter.shapes[1])
