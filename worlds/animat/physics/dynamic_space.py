"""An arena's `Space` for the dynamic engine: masses, friction, and a body for every thing."""

import math
from collections.abc import Iterable

import numpy as np
import pymunk

from worlds.animat.bounds import ABSENT
from worlds.animat.physics.space import (
    EVERYTHING,
    OUT_OF_PLAY,
    ROBOT_FILTER,
    ArenaSpace,
    fixed_layout,
)
from worlds.animat.scene.values import ends
from worlds.animat.state import State
from worlds.errors import InputError
from worlds.pymunk_batch import Fields, Spaces, halt

FLOOR_FRICTION = 0.2  # how fast a sliding object slows, in the animat's top speeds a cycle
# The friction of surfaces. Robots that meet nearly head on hold each other, and one whose contact
# is not `slide` holds even to a wall.
OBJECT_FRICTION = 0.5
RIM_FRICTION = {"slide": 0.5, "stop": 1e4, "pivot": 1e4}
TRAVEL = 0.09  # the furthest that a robot goes in a substep, in the smallest body's lengths
FLIGHT = 0.8  # the same for a thing that is struck, in its half widths: its centre passes no wall
MAX_SUBSTEPS = 500
PUSH_OUT = 0.35  # of an overlap in each substep. All of it at once would burst a packed crowd.


class Materials:
    """What is the same in every arena: masses, forces, and the substeps that they need."""

    def __init__(self, state: State) -> None:
        animat, self.robots = state.scene.animat, state.scene.each_robot
        self.movables = np.flatnonzero(state.objects.movable)
        objects = [state.objects.types[index].settings for index in self.movables]
        self.masses = np.append([r.mass for r in self.robots], state.objects.masses[self.movables])
        self.things = np.append(state.first_robot + np.arange(len(self.robots)), self.movables)
        self.friction = FLOOR_FRICTION * animat.stride  # the force that slides a mass of 1
        # Each robot's stride, least mass and greatest force.
        self.motors = np.array(
            [(r.stride, ends(r.mass)[0], r.strength * self.friction) for r in self.robots]
        )
        self.copies = 4 if state.bounds.wraps and len(self.masses) > 1 else 1

        strides, masses, forces = self.motors.T
        widest = max([state.radii.max(), *(math.hypot(*each.half_size) for each in objects)])
        longest = max(r.longest_stride for r in self.robots)
        self.top_speed = max(longest, state.top_speed)
        self.reach = 1.5 * widest + 2 * self.top_speed  # past all that a mover can touch in a cycle
        thinnest = min([state.radii.min(), *(min(each.half_size) for each in objects)])
        travel = min(TRAVEL * 2 * state.radii.min(), thinnest / 2)
        # In one substep, no robot may go too far, nor gain more than its top speed.
        needed = max(longest / travel, (forces / masses / strides).max())
        needed = max(needed, self.top_speed / (FLIGHT * thinnest))
        self.substeps = max(math.ceil(needed - 1e-9), 2)
        if self.substeps > MAX_SUBSTEPS:
            raise InputError(
                f"this scene needs {self.substeps} steps of physics a cycle; the limit is "
                f"{MAX_SUBSTEPS}. Give its robots less speed, less strength for their mass, or "
                "lengths and speeds that are more alike."
            )


class DynamicSpace(ArenaSpace):
    """A space with the movers, any copies of them, and a static body for each fixed thing.

    `labels` (3, bodies) are the bodies' ids in rising order, the number of each one's thing, and
    its number among the movers, which is -1 for a copy or a fixed thing.
    """

    def __init__(self, state: State, arena: int, materials: Materials) -> None:
        self._anchors: dict[int, pymunk.Body] = {}
        super().__init__(state, arena)
        self._materials, self._layout = materials, fixed_layout(state, arena)
        self._present = self._presence()
        for part in range(len(state.scenery.solids)):  # Its walls are added as they come near.
            self._anchor(state.first_scenery + part)
        # Pressure must be passed right across a packed crowd.
        self.space.iterations = 10 + len(materials.masses) // 15
        self.space.collision_bias = (1 - PUSH_OUT) ** materials.substeps
        self.space.collision_persistence = materials.substeps  # to list a whole cycle's contacts
        movers = self._weigh(materials)
        for _ in range(1, materials.copies):
            self._add_robots()
            for index in materials.movables.tolist():
                self._add(index)
            movers += self._weigh(materials)

        self.movers, things = movers, materials.things.tolist()
        labels = [
            (body.id, things[row % len(things)], row if row < len(things) else -1)
            for row, body in enumerate(movers)
        ]
        labels += [(body.id, thing, -1) for thing, body in self._anchors.items()]
        self.labels = np.array(sorted(labels), dtype=np.int64).T
        self.alone = Spaces([self.space])

    def mover_of(self, thing: int) -> pymunk.Body:
        return self.movers[self._materials.things.tolist().index(thing)]

    def follow(self) -> bool:
        """Start afresh, and let the movers be put anywhere. False if more than they have changed.

        The space then behaves as a new one would, and this takes a small part of the time.
        """
        if fixed_layout(self.state, self.arena) != self._layout:
            return False
        state, robots, present = self.state, len(self.state.radii), self._presence()
        for row, body in enumerate(self.movers):
            if present[mover := row % len(present)] != self._present[mover]:
                (shape,), usual = body.shapes, ROBOT_FILTER if mover < robots else EVERYTHING
                shape.filter = usual if present[mover] else OUT_OF_PLAY
        self._present = present
        self.remove_walls()
        # pymunk orders contacts by where shapes were when they were added: objects at the origin.
        places = np.zeros((*self.alone.shape, 2))
        for first in range(0, len(self.movers), len(present)):
            places[0, first : first + robots] = state.by_arena(state.poses)[self.arena, :, :2]
        halt(self.space)
        self.alone.restart(Fields.POSITION, places)
        return True

    def _presence(self) -> list[bool]:
        """Which movers are in play."""
        state = self.state
        places = state.objects.positions[self.arena, self._materials.movables, 0]
        return [*state.by_arena(state.in_play)[self.arena].tolist(), *(places < ABSENT).tolist()]

    def _solids(self) -> Iterable[int]:
        """Every solid object, absent ones too, so that every arena has the same bodies."""
        return map(int, self.state.objects.solid)

    def _weigh(self, materials: Materials) -> list[pymunk.Body]:
        """Give the movers that were added last their masses and friction, and return them."""
        robots = self.robots[-len(materials.robots) :]
        masses = self.state.by_arena(self.state.masses)[self.arena].tolist()
        for body, robot, mass in zip(robots, materials.robots, masses, strict=True):
            (shape,) = body.shapes
            body.mass, shape.friction = mass, RIM_FRICTION[robot.contact]
        for index, body in self.movables.items():
            (shape,), objects = body.shapes, self.state.objects
            settings, mass = objects.types[index].settings, objects.masses[index]
            shape.mass, shape.friction, shape.elasticity = mass, OBJECT_FRICTION, settings.bounce
            if body.position.x == ABSENT:
                shape.filter = OUT_OF_PLAY
            # Joints that give way are the floor's friction. Unlike a force, they can hold it still.
            slide = pymunk.PivotJoint(self.space.static_body, body, (0, 0), (0, 0))
            turn = pymunk.GearJoint(self.space.static_body, body, 0, 1)
            slide.max_bias = turn.max_bias = 0
            slide.max_force = materials.friction * mass * settings.friction
            turn.max_force = slide.max_force * math.sqrt(body.moment / mass)
            self.space.add(slide, turn)
        return [*robots, *self.movables.values()]

    def _anchor(self, thing: int) -> pymunk.Body:
        """A static body for this fixed thing alone, since contacts name only bodies."""
        if thing not in self._anchors:
            self._anchors[thing] = pymunk.Body(body_type=pymunk.Body.STATIC)
            self.space.add(self._anchors[thing])
        return self._anchors[thing]
