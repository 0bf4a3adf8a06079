"""One arena's robots and solid objects as a pymunk `Space`."""

import math
from collections.abc import Iterable

import numpy as np
import pymunk

from worlds.animat.state import State

ROBOT = 1  # a collision type
ONLY_OBJECTS, ROBOT_FILTER = pymunk.ShapeFilter(mask=1), pymunk.ShapeFilter(categories=2)
EVERYTHING, OUT_OF_PLAY = pymunk.ShapeFilter(), pymunk.ShapeFilter(mask=0)
SLOP = 0.005  # resting overlap, in body lengths
SLIPPERY = 0.001  # the friction of fixed things, which like their bounce multiplies a body's own
JAM = 0.1  # an overlap this deep, in body lengths, is more than contact


def fixed_layout(state: State, arena: int) -> bytes:
    """What needs a new space if it changes: the solids' sizes, and where the fixed ones are."""
    objects = state.objects
    table = objects.table[arena].copy()
    table[objects.movable, :3] = 0
    return bytes(table[objects.solid].tobytes())


class ArenaSpace:
    """The bodies and shapes of one arena, as it is now."""

    def __init__(self, state: State, arena: int) -> None:
        self.state, self.arena = state, arena
        self.space = pymunk.Space()
        self.space.solver_mode = pymunk.SolverMode.BASELINE  # the same on every processor
        self.space.iterations = 30
        self.space.collision_slop = SLOP * 2 * state.radii.min()
        self.space.collision_bias = 0  # undo an overlap in a single step

        self.robots: list[pymunk.Body] = []
        self._add_robots()
        self.indices: dict[pymunk.Shape, int] = {}  # the thing that each shape is part of
        self.movables: dict[int, pymunk.Body] = {}
        for index in self._solids():
            self._add(index)
        self._walls: dict[int, pymunk.Segment] = {}  # the scenery's segments that it holds so far
        self.add_walls_near(0.0)

    def _anchor(self, thing: int) -> pymunk.Body:
        """The static body that holds a fixed thing."""
        return self.space.static_body

    def _solids(self) -> Iterable[int]:
        objects = self.state.objects
        return (index for index in objects.present(self.arena) if objects.types[index].solid)

    def _add_robots(self) -> None:
        state, arena = self.state, self.arena
        poses = state.by_arena(state.poses)[arena].tolist()
        in_play = state.by_arena(state.in_play)[arena].tolist()
        for radius, (x, y, _), plays in zip(state.radii.tolist(), poses, in_play, strict=True):
            body = pymunk.Body(1, math.inf)  # The drive alone decides the heading.
            body.position = x, y
            disc = pymunk.Circle(body, radius)
            disc.collision_type, disc.filter = ROBOT, ROBOT_FILTER if plays else OUT_OF_PLAY
            self.space.add(body, disc)
            self.robots.append(body)

    def add_walls_near(self, margin: float) -> None:
        """Add the scenery that the bodies could touch by moving up to `margin`.

        A map may have thousands of segments, of which an episode meets few.
        """
        state = self.state
        if not state.scenery.solids:
            return
        half_sizes = state.objects.half_sizes[self.arena, list(self.movables)]
        room = np.hypot(*half_sizes.T).max(initial=state.radii.max()) + margin
        points = np.array([body.position for body in (*self.robots, *self.movables.values())])
        self.add_walls(state.scenery.walls.near(points, room)[1].tolist())

    def add_walls(self, lines: Iterable[int]) -> None:
        """Add those of these segments of the scenery that it lacks."""
        walls = self.state.scenery.walls
        for line in sorted(set(lines) - self._walls.keys()):
            x1, y1, x2, y2, radius = walls.lines[line].tolist()
            thing = self.state.first_scenery + int(walls.parts[line])
            shape = pymunk.Segment(self._anchor(thing), (x1, y1), (x2, y2), radius)
            shape.friction, shape.elasticity = SLIPPERY, 1
            self.space.add(shape)
            self.indices[shape], self._walls[line] = thing, shape

    def remove_walls(self) -> None:
        for shape in self._walls.values():
            self.space.remove(shape)
            del self.indices[shape]
        self._walls.clear()

    def _add(self, index: int) -> None:
        objects = self.state.objects
        settings = objects.types[index].settings
        x, y, angle, half_width, half_height = objects.table[self.arena, index].tolist()
        if settings.movable:
            body = self.movables[index] = pymunk.Body()
            self.space.add(body)
            places, turn = [(0.0, 0.0)], 0.0
        else:
            body, turn = self._anchor(index), angle
            places = [(x + dx, y + dy) for dx, dy in self.state.bounds.wrap_offsets.tolist()]
        for place in places:
            shape: pymunk.Shape
            if half_width == half_height and settings.shape != "box":
                shape = pymunk.Circle(body, half_width, place)
            else:
                corners = objects.corners(self.arena, index, placed=False)
                cos, sin = math.cos(turn), math.sin(turn)
                transform = pymunk.Transform(cos, sin, -sin, cos, *place)
                shape = pymunk.Poly(body, corners, transform)
            if settings.movable:
                shape.mass = 1
            else:
                shape.friction, shape.elasticity = SLIPPERY, 1
            self.space.add(shape)
            self.indices[shape] = index
        if settings.movable:
            body.angle, body.position = angle, (x, y)
