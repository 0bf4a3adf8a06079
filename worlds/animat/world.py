"""The animat among things: what all of its tasks share."""

import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from worlds.animat import geometry
from worlds.animat.physics import Solver
from worlds.animat.picture import picture
from worlds.animat.placement import free_places
from worlds.animat.scene import AnimatScene, Rays
from worlds.animat.things import AWAY, Kind, Things
from worlds.arrays import Bools, Floats, Ints
from worlds.errors import InputError
from worlds.frame import Frame, Role
from worlds.randomness import RandomStream
from worlds.world import Channel, Percept, Spec, World

SceneT = TypeVar("SceneT", bound=AnimatScene)
Events = dict[str, Floats | Bools]


def ray_angles(rays: Rays) -> Floats:
    """Each ray's angle from the heading, leftmost first."""
    # All the way round, the first and last rays would coincide.
    gaps = rays.count if rays.arc_degrees == 360 else max(rays.count - 1, 1)
    return ((rays.count - 1) / 2 - np.arange(rays.count)) * math.radians(rays.arc_degrees) / gaps


class AnimatWorld(World[SceneT]):
    """Bodies, rays and food. A task adds its own things, events and endings."""

    metrics: tuple[str, ...]
    goals: tuple[tuple[str, int], ...]
    shares: tuple[str, ...] = ()
    test_episodes = 20
    own_things: Sequence[Kind] = ()

    def __init__(self, scene: SceneT, size: int, seed: int) -> None:
        super().__init__(scene, size, seed)
        animat = scene.animat
        self.poses = np.zeros((size, 3))
        self.things = Things(scene, size, self.own_things)
        self.stride = animat.speed * animat.length
        self.turn_rate = math.radians(animat.turn_degrees)
        angles = ray_angles(animat.rays)
        self._fan = np.array([np.cos(angles), np.sin(angles)])
        self._solvers: dict[int, Solver] = {}
        self._noise, self._places, self._angles = (
            RandomStream(seed, purpose) for purpose in ("noise", "places", "angles")
        )
        self._feeds = "meal" in self.metrics or any(t.role != "obstacle" for t in scene.objects)
        self.spec = Spec(
            senses=tuple(Channel(f"v{ray + 1}", 0, 1) for ray in range(animat.rays.count)),
            actions=tuple(Channel(name, -animat.reverse, 1) for name in ("d1", "d2")),
            metrics=tuple(dict.fromkeys(self.metrics + ("meal", "nip") * self._feeds)),
            goals=dict(self.goals),
            shares=self.shares,
            test_episodes=self.test_episodes,
        )

    def start(self, arenas: Ints, episodes: Ints) -> None:
        animat, things = self.scene.animat, self.things
        things.table[arenas] = things.as_written
        for arena in self._solvers.keys() & arenas.tolist():
            del self._solvers[arena]

        zeros = np.zeros_like(episodes)
        angles = self._angles.uniform(episodes, zeros, len(things.kinds) + 1) * math.tau
        for index in things.objects:
            if things.kinds[index].thing.angle_degrees == "random":
                things.table[arenas, index, 2] = angles[:, index + 1]
        heading = animat.heading_degrees
        self.poses[arenas, 2] = angles[:, 0] if heading == "random" else math.radians(heading)

        if animat.position == "random":
            room = animat.length / 2 + self.scene.physics.clearance
            draw, avoided = (episodes, zeros - 1), self.keep_from(len(arenas))
            self.poses[arenas, :2] = free_places(
                things, arenas, self._places, draw, room, "the animat", avoided
            )
        else:
            self.poses[arenas, :2] = animat.position
        self._turn_until_clear(arenas, episodes)
        self.place_own_things(arenas, episodes)
        for index in things.objects:
            if things.kinds[index].thing.position == "random":
                self._scatter(index, arenas, episodes, zeros)

    def keep_from(self, count: int) -> tuple[Floats, float] | None:
        """A disc in each of `count` arenas, in which a random start may not lie."""
        return None

    def _turn_until_clear(self, arenas: Ints, episodes: Ints) -> None:
        """Draw the random angles of things at fixed places again, while they cause an overlap."""
        kinds = self.things.kinds
        turning = [
            index
            for index in self.things.objects
            if kinds[index].thing.angle_degrees == "random" != kinds[index].thing.position
        ]
        for row, arena in enumerate(arenas.tolist() if turning else ()):
            attempts = self._angles.uniform(episodes[[row]], np.ones(1, int), 200 * len(turning))
            for angles in attempts.reshape(200, -1) * math.tau:
                if not (fault := self.fault(arena)):
                    break
                self.things.table[arena, turning, 2] = angles
            else:
                raise InputError(f"at the start, {fault}. Change its position.")

    def place_own_things(self, arenas: Ints, episodes: Ints) -> None:
        """A task's turn, once the animat is placed and before random objects are."""

    def check_start(self) -> None:
        super().check_start()
        if fault := self.fault(0):
            raise InputError(f"at the start, {fault}. Change its position.")

    def fault(self, arena: int) -> str | None:
        """What is impossible about an arena's layout, if anything."""
        things = self.things
        if self.scene.arena.boundary != "open":
            places = {"the animat": self.poses[arena, :2]}
            for index in set(things.objects) & set(things.present(arena)):
                if things.kinds[index].role != "obstacle":
                    places[things.kinds[index].name] = things.table[arena, index, :2]
            for name, place in places.items():
                if np.any((place < 0) | (place > things.extent)):
                    return (
                        f"{name} is outside the {things.extent[0]:g} × {things.extent[1]:g} arena"
                    )
        x, y, _ = self.poses[arena]
        return Solver(things, arena, self.scene.animat).overlap((x, y))

    def sense(self, arenas: Ints, episodes: Ints, cycles: Ints) -> Percept:
        rays = self.scene.animat.rays
        draws = self._noise.uniform(episodes, cycles, rays.count)
        lengths = self.ray_lengths(arenas)
        values = geometry.proximities(lengths, draws, rays.range, rays.noise, 10**rays.decimals)
        return Percept(arenas, episodes, cycles, values)

    def ray_lengths(self, arenas: Ints) -> Floats:
        """The true distances (n, rays), before noise; the rays' range where nothing is hit."""
        return self.things.ray_lengths(self.poses, arenas, self._fan, self.scene.animat.rays.range)

    def advance(self, percept: Percept, actions: Floats) -> tuple[Events, Bools]:
        arenas = percept.arenas
        poses = self.poses.take(arenas, axis=0)
        moves = geometry.wheel_moves(poses, actions, self.stride, self.turn_rate)
        ends = poses + moves
        # Whatever the body can touch lies within this much of the middle of its way.
        sweep = (self.scene.animat.length + self.stride) / 2
        free = self.things.are_clear(poses + moves / 2, arenas, sweep)
        free &= self.scene.physics.skip_free_motion

        crash, meal, nip = np.zeros((3, len(arenas)))
        if len(rows := (~free).nonzero()[0]):
            attempts = zip(*(part[rows].tolist() for part in (arenas, poses, moves)), strict=True)
            results = [self._solver(arena).move(pose, move) for arena, pose, move in attempts]
            ends[rows], crash[rows], meals = zip(*results, strict=True)
            for row, eaten in zip(rows.tolist(), meals, strict=True):
                for index in eaten:
                    (meal if self.things.kinds[index].role == "food" else nip)[row] += 1
                    self.poses[arenas[row]] = ends[row]
                    self._regrow(index, percept, row)
        self.things.wrap(ends[:, :2])
        self.poses[arenas] = ends

        events: Events = {"crash": crash}
        if self._feeds:  # Meals and nips are counted by the episode.
            first = percept.cycles == 0
            events |= {"meal": meal, "nip": nip, "meal_chance": first, "nip_chance": first}
        return events, np.zeros(len(arenas), dtype=bool)

    def frame(self, arena: int) -> Frame:
        lengths = self.ray_lengths(np.array([arena]))[0]
        angles = ray_angles(self.scene.animat.rays)
        roles = {index: self.role(arena, index) for index in self.things.present(arena)}
        return picture(self.scene, self.things, arena, roles, self.poses[arena], angles, lengths)

    def role(self, arena: int, index: int) -> Role:
        """How a thing is drawn."""
        return self.things.kinds[index].role

    def changed(self, arena: int) -> None:
        """Hear that something other than pymunk has moved an arena's things."""
        self._solvers.pop(arena, None)

    def _solver(self, arena: int) -> Solver:
        if arena not in self._solvers:
            self._solvers[arena] = Solver(self.things, arena, self.scene.animat)
        return self._solvers[arena]

    def _regrow(self, index: int, percept: Percept, row: int) -> None:
        """What was placed at random comes back elsewhere; anything else is gone for good."""
        arenas, episodes, cycles = (column[row : row + 1] for column in percept[:3])
        self.things.table[arenas, index, :2] = AWAY
        if self.things.kinds[index].thing.position == "random":
            self._scatter(index, arenas, episodes, cycles + 1)
        self._solvers[int(arenas[0])].renew(index)

    def _scatter(self, index: int, arenas: Ints, episodes: Ints, cycles: Ints) -> None:
        things, kind = self.things, self.things.kinds[index]
        half_size = kind.thing.half_size
        radius = math.hypot(*half_size) if kind.thing.shape == "box" else max(half_size)
        things.table[arenas, index, :2] = free_places(
            things,
            arenas,
            self._places,
            (episodes, cycles * len(things.kinds) + index),
            radius + self.scene.physics.clearance,
            f"all of {kind.name}",
            keep_from=(self.poses[arenas, :2], self.scene.animat.length / 2),
        )
