"""Conditional approach: one circle at a time, to be reached if small and avoided if large."""

import math
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from worlds.animat.editing import EditableWorld, rounded
from worlds.animat.scene import AnimatScene, Length, Position, Thing
from worlds.animat.things import Kind
from worlds.animat.world import Events
from worlds.arrays import Bools, Floats, Ints
from worlds.errors import InputError
from worlds.frame import Disc, Frame, Role
from worlds.randomness import RandomStream
from worlds.settings import ORDERED, Settings, or_word
from worlds.world import HIGH, Percept

STILL = 0.1  # drives weaker than this count as standing still
NEAR = 0.7  # a reading from here up counts as close range
TRIES = 100  # directions in which to look for room for the target
TARGET = 0  # its index among the things
Lengths = Annotated[tuple[Length, Length], ORDERED]


class Target(Settings):
    small_radius: Lengths = Field((0.08, 0.16), description="reaching one of these is a meal")
    large_radius: Lengths = Field((0.2, 0.4), description="and one of these, a nip")
    radius: Annotated[Length | Literal["alternate"], or_word("alternate")] = Field(
        "alternate", description="alternate between small and large, or a number"
    )
    position: Position = Field("random", description="[x, y], or random: start_gap away")
    start_gap: Lengths = Field((0.6, 0.8), description="from the animat's centre to the surface")
    reach: Length = Field(0.1, description="a gap this small is an arrival")
    patience: int = Field(20, ge=0, description="more still cycles in a row end the episode")

    @property
    def largest(self) -> float:
        return self.large_radius[1] if self.radius == "alternate" else self.radius

    @model_validator(mode="after")
    def _sizes_differ(self) -> Self:
        if self.small_radius[1] > self.large_radius[0]:
            raise ValueError("has small_radius reaching into large_radius; keep them apart")
        return self


class ApproachScene(AnimatScene):
    target: Target = Target()

    @model_validator(mode="after")
    def _target_is_the_only_meal(self) -> Self:
        if any(thing.role != "obstacle" for thing in self.objects):
            raise ValueError("only the target is a meal or a nip here; for more, use foraging")
        if self.target.reach <= self.animat.length / 2:
            raise ValueError("target.reach must be more than half of animat.length to be reached")
        if self.target.position == "random" and self.target.start_gap[0] < self.target.reach:
            raise ValueError("target.start_gap is within target.reach, so it starts as an arrival")
        return self


class ConditionalApproach(EditableWorld[ApproachScene]):
    metrics = shares = ("discrimination", "meal", "nip")
    goals = (("discrimination", HIGH),)
    test_episodes = 200
    own_things = (
        Kind("the target", "obstacle", Thing(shape="circle", position="random", radius=1)),
    )

    def __init__(self, scene: ApproachScene, size: int, seed: int) -> None:
        super().__init__(scene, size, seed)
        self._targets = RandomStream(seed, "targets")
        self._still_for = np.zeros(size, dtype=np.int64)

    def keep_from(self, count: int) -> tuple[Floats, float] | None:
        target = self.scene.target
        if target.position == "random":
            return None
        return np.tile(target.position, (count, 1)), target.largest + target.reach

    def check_start(self) -> None:
        super().check_start()
        self.things.table[0, TARGET, 3:] = self.scene.target.largest
        if fault := self.fault(0):
            raise InputError(f"when the target is large, {fault}. Change its position.")

    def place_own_things(self, arenas: Ints, episodes: Ints) -> None:
        target = self.scene.target
        draws = self._targets.uniform(episodes, np.zeros_like(episodes), 2 + TRIES)
        sizes, gaps, bearings = draws[:, 0], draws[:, 1], draws[:, 2:] * math.tau
        small, large = (
            np.interp(sizes, (0, 1), r) for r in (target.small_radius, target.large_radius)
        )
        radii = np.where(episodes % 2 == 0, small, large)
        if target.radius != "alternate":
            radii[:] = target.radius
        distances = np.interp(gaps, (0, 1), target.start_gap) + radii
        if target.position == "random":
            directions = np.stack([np.cos(bearings), np.sin(bearings)], axis=2)
            around = self.poses[arenas, None, :2] + distances[:, None, None] * directions
            places = self._first_with_room(around, radii, arenas)
        else:
            places = np.tile(target.position, (len(arenas), 1))
        self.things.wrap(places)
        self.things.table[arenas, TARGET, :2] = places
        self.things.table[arenas, TARGET, 3:] = radii[:, None]
        self._still_for[arenas] = 0

    def advance(self, percept: Percept, actions: Floats) -> tuple[Events, Bools]:
        events, _ = super().advance(percept, actions)
        arenas, target = percept.arenas, self.scene.target
        circles = self.things.table[arenas, TARGET]
        offsets = self.things.shortest(circles[:, :2] - self.poses[arenas, :2])
        arrived = np.hypot(*offsets.T) - circles[:, 3] <= target.reach
        if self.things.objects and arrived.any():  # not through a wall
            facing = self.poses.copy()
            facing[arenas, 2] = np.arctan2(offsets[:, 1], offsets[:, 0])
            ahead = np.array([[1.0], [0.0]])
            free = self.things.ray_lengths(facing, arenas, ahead, 2 * target.reach)[:, 0]
            arrived &= free > np.hypot(*offsets.T) - circles[:, 3] - 1e-9
        still_for = np.where(_are_still(actions), self._still_for[arenas] + 1, 0)
        self._still_for[arenas] = still_for

        ended = arrived | (still_for > target.patience)
        last, small = (
            ended | (percept.cycles + 1 >= self.scene.cycles),
            self._is_small(circles[:, 3]),
        )
        events |= {"meal": arrived & small, "nip": arrived & ~small}
        events |= {"meal_chance": last & small, "nip_chance": last & ~small}
        return events, ended

    def situations(self, senses: Floats, actions: Floats) -> Ints:
        """Thornton's four: nothing seen, going to something far or to something near, stopping."""
        closest = senses.max(axis=1)
        return np.select([closest == 0, _are_still(actions), closest < NEAR], [0, 3, 1], 2)

    def frame(self, arena: int) -> Frame:
        frame = super().frame(arena)
        x, y, _ = self.poses[arena].tolist()
        return replace(
            frame, shapes=(*frame.shapes, Disc("reach", (x, y), self.scene.target.reach))
        )

    def role(self, arena: int, index: int) -> Role:
        if index != TARGET:
            return super().role(arena, index)
        return "food" if self._is_small(self.things.table[arena, TARGET, 3]) else "hazard"

    def own_layout(self, arena: int) -> dict[str, dict[str, Any]]:
        x, y, _, radius, _ = self.things.table[arena, TARGET].tolist()
        return {"target": {"position": rounded(x, y), "radius": round(radius, 6)}}

    def _first_with_room(self, places: Floats, radii: Floats, arenas: Ints) -> Floats:
        """Of each arena's `places` (n, TRIES, 2), the first that would hold any target."""
        target, things = self.scene.target, self.things
        things.wrap(places)
        clear = things.are_clear(places.reshape(-1, 2), np.repeat(arenas, TRIES), target.largest)
        clear = clear.reshape(-1, TRIES)
        # In a small wrapping arena, a place can come round to the animat again.
        offsets = things.shortest(places - self.poses[arenas, None, :2])
        clear &= np.linalg.norm(offsets, axis=2) > radii[:, None] + target.reach
        if self.scene.arena.boundary == "walls":
            clear &= ((places > 0) & (places < things.extent)).all(axis=2)
        if not clear.any(axis=1).all():
            raise InputError(
                "there is no room for the target. Use a larger arena, fewer objects, "
                "or a smaller target.start_gap or target.large_radius."
            )
        return np.asarray(places[np.arange(len(arenas)), clear.argmax(axis=1)])

    def _is_small(self, radii: Floats) -> Bools:
        return radii < (self.scene.target.small_radius[1] + self.scene.target.large_radius[0]) / 2


def _are_still(actions: Floats) -> Bools:
    return np.maximum(abs(actions[:, 0]), abs(actions[:, 1])) < STILL
