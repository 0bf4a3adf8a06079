"""Laying out an episode, with random places that leave room."""

import math

import numpy as np

from worlds.animat.bounds import ABSENT
from worlds.animat.physics.overlap import find_overlap
from worlds.animat.robots import Robots
from worlds.animat.state import State
from worlds.arrays import Floats, Ints
from worlds.errors import InputError
from worlds.randomness import RandomStream
from worlds.world import Batch

TRIES = (4, 64, 2048)  # nearly every search ends in the first round
ANGLE_TRIES = 200


class Placement:
    def __init__(self, state: State) -> None:
        self._state = state
        self._places = RandomStream(state.seed, "places")
        self._angles = RandomStream(state.seed, "angles")
        listed = {index: state.objects.types[index].settings for index in state.objects.listed}
        self._scattered = [index for index, each in listed.items() if each.position == "random"]
        self._turned = [index for index, each in listed.items() if each.angle_degrees == "random"]

    def place_robots(self, robots: Robots) -> None:
        """Turn the objects that have random angles, and then set the robots down among them."""
        state, animat, batch = self._state, robots.team.settings, robots.batch
        columns = len(state.objects.types) + 1
        angles = self._angles.uniform(batch.episodes, batch.cycles, columns) * math.tau
        for index in self._turned:
            state.objects.angles[batch.arenas, index] = angles[:, index + 1]

        heading = animat.heading_degrees
        state.poses[robots.bodies, 2] = (
            angles[:, 0] if heading == "random" else math.radians(heading)
        )
        if animat.position == "random":
            room = animat.length / 2 + state.scene.physics.clearance
            places = self._free_places(batch, batch.cycles - 1, room, "the animat")
            state.poses[robots.bodies, :2] = places
        else:
            state.poses[robots.bodies, :2] = animat.position
        self._turn_until_clear(batch)

    def place_objects(self, batch: Batch) -> None:
        """Scatter the objects with random places, except those that a task has placed."""
        for index in self._scattered:
            absent = self._state.objects.positions[batch.arenas, index, 0] == ABSENT
            self.scatter(index, batch.take(absent))

    def scatter(self, index: int, batch: Batch) -> None:
        """Put one object somewhere free in each arena."""
        state = self._state
        kind = state.objects.types[index]
        half_size = kind.settings.half_size
        radius = math.hypot(*half_size) if kind.settings.shape == "box" else max(half_size)
        counters = batch.cycles * len(state.objects.types) + index
        state.objects.positions[batch.arenas, index] = self._free_places(
            batch, counters, radius + state.scene.physics.clearance, f"all of {kind.label}"
        )

    def _free_places(self, batch: Batch, counters: Ints, room: float, label: str) -> Floats:
        """A uniformly random point (n, 2) in each arena, more than `room` from everything."""
        places = np.empty((len(counters), 2))
        rows = np.arange(len(counters))
        for tries in TRIES:
            draws = self._places.uniform(batch.episodes[rows], counters[rows], 2 * tries)
            points = draws.reshape(-1, tries, 2) * self._state.bounds.extent
            free = self._state.are_free(points, batch.arenas[rows], room)
            places[rows] = points[np.arange(len(rows)), free.argmax(axis=1)]
            rows = rows[~free.any(axis=1)]
            if not len(rows):
                return places
        raise InputError(
            f"there is no room for {label}. Use fewer or smaller objects, a larger arena, "
            "or less physics.clearance or animat.length."
        )

    def _turn_until_clear(self, batch: Batch) -> None:
        """Draw the random angles of objects at fixed places again, while they cause an overlap."""
        pinned = [index for index in self._turned if index not in self._scattered]
        if not pinned:
            return
        draws = self._angles.uniform(batch.episodes, batch.cycles + 1, ANGLE_TRIES * len(pinned))
        for arena, attempts in zip(batch.arenas.tolist(), draws * math.tau, strict=True):
            for angles in attempts.reshape(ANGLE_TRIES, -1):
                if not (fault := find_fault(self._state, arena)):
                    break
                self._state.objects.angles[arena, pinned] = angles
            else:
                raise InputError(f"at the start, {fault}. Change its position.")


def find_fault(state: State, arena: int) -> str | None:
    """What is impossible about an arena's layout, if anything."""
    objects = state.objects
    if state.scene.arena.boundary != "open":
        places = {"the animat": state.by_arena(state.poses)[arena, :, :2]}
        for index in objects.present(arena):
            if index in objects.listed and objects.types[index].role != "obstacle":
                places[objects.types[index].label] = objects.positions[arena, index]
        for label, place in places.items():
            if not state.bounds.contains(place).all():
                return "{} is outside the {:g} × {:g} arena".format(label, *state.bounds.extent)
    for index in objects.named("goal").tolist():
        if solid := state.scenery.solid_at(objects.positions[arena, index]):
            return f"{objects.types[index].label}, a goal, is inside {solid.label}"
    return find_overlap(state, arena)
