"""Conditional approach: one circle at a time, to be reached if small and avoided if large."""

import math
from typing import Annotated, Any, Literal, Self

import numpy as np
from numba import njit
from pydantic import Field, model_validator

from worlds.animat.actuators.differential import DifferentialDrive
from worlds.animat.actuators.drive import drive_of
from worlds.animat.objects import ObjectType
from worlds.animat.robots import Robots
from worlds.animat.scene import AnimatScene
from worlds.animat.scene.objects import Object
from worlds.animat.scene.values import Length, Position, rounded
from worlds.animat.tasks.task import Task
from worlds.animat.team import Team
from worlds.arrays import Bools, Floats, Ints
from worlds.errors import InputError
from worlds.frame import Disc, Role, Shape
from worlds.settings import ORDERED, Settings, or_word
from worlds.spec import BAD, GOOD, HIGH, Metric
from worlds.world import Events

STILL = 0.1  # drives weaker than this count as standing still
NEAR = 0.7  # a reading from here up counts as close range
TRIES = 4, 100  # directions in which to look for room for the target: at first, and at most
TARGET = 0  # its index among the objects
Lengths = Annotated[tuple[Length, Length], ORDERED]

NIP = Metric("nip", per="large_target", low=0, high=1)
MEAL = Metric("meal", per="small_target", low=0, high=1)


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

    def is_small(self, radii: Floats) -> Bools:
        return radii < (self.small_radius[1] + self.large_radius[0]) / 2

    @model_validator(mode="after")
    def _sizes_differ(self) -> Self:
        if self.small_radius[1] > self.large_radius[0]:
            raise ValueError("has small_radius reaching into large_radius; keep them apart")
        return self


class ApproachScene(AnimatScene):
    target: Target = Field(Target(), description="the circle to approach, or not")

    @model_validator(mode="after")
    def _target_is_the_only_meal(self) -> Self:
        if any(each.is_edible for each in self.objects):
            raise ValueError("only the target is a meal or a nip here; for more, use foraging")
        if self.target.reach <= self.animat.length / 2:
            raise ValueError("target.reach must be more than half of animat.length to be reached")
        if self.target.position == "random" and self.target.start_gap[0] < self.target.reach:
            raise ValueError("target.start_gap is within target.reach, so it starts as an arrival")
        return self


class ConditionalApproach(Task):
    scene_type = ApproachScene
    settings: ApproachScene
    metrics = (
        Metric(
            "discrimination", event="meal", per=MEAL.per, minus=NIP, low=-1, high=1, better=HIGH
        ),
        MEAL,
        NIP,
    )
    reward = {"meal": 1, "nip": -1}
    marks = {"meal": GOOD, "nip": BAD}
    test_episodes = 200

    def __init__(self, team: Team) -> None:
        super().__init__(team)
        self._target = self.settings.target
        self._still_for = team.memory(dtype=np.int64)

    @classmethod
    def own_objects(cls, scene: ApproachScene) -> list[ObjectType]:
        """The target. Until `place` sizes it, it is large enough to keep a random start away."""
        target = scene.target
        circle = Object.model_construct(
            shape="circle", position=target.position, radius=target.largest + target.reach
        )
        return [ObjectType("the target", "obstacle", circle)]

    def place(self, robots: Robots) -> None:
        target, batch, objects = self._target, robots.batch, self.state.objects
        sizes, gaps = self.team.stream("targets").uniform(batch.episodes, batch.cycles, 2).T
        small = np.interp(sizes, (0, 1), target.small_radius)
        large = np.interp(sizes, (0, 1), target.large_radius)
        radii = np.where(batch.episodes % 2 == 0, small, large)
        if target.radius != "alternate":
            radii[:] = target.radius
        if target.position == "random":
            distances = np.interp(gaps, (0, 1), target.start_gap) + radii
            objects.positions[batch.arenas, TARGET] = self._first_with_room(
                robots, distances, radii
            )
        objects.half_sizes[batch.arenas, TARGET] = radii[:, None]

    def events(self, robots: Robots) -> Events:
        state, target = self.state, self._target
        circles = state.objects.table[:, TARGET].take(robots.arenas, axis=0)
        radii, poses = circles[:, 3], robots.poses
        gaps = state.bounds.distances(poses, circles) - radii
        arrived = gaps <= target.reach
        if state.objects.listed and arrived.any():  # but not through a wall
            offsets = state.bounds.shortest(circles[:, :2] - poses[:, :2])
            poses[:, 2] = np.arctan2(offsets[:, 1], offsets[:, 0])
            arrived &= state.are_in_sight(poses, robots.arenas, gaps)
        _count_in_a_row(self._still_for, robots.slots, self._are_still(robots.actions))

        small, first = target.is_small(radii), np.logical_not(robots.cycles)
        large = ~small
        return {
            "meal": arrived & small,
            "nip": arrived & large,
            "small_target": first & small,
            "large_target": first & large,
        }

    def ended(self, robots: Robots, events: Events) -> Bools:
        gave_up = self._still_for[robots.slots] > self._target.patience
        return np.asarray(np.logical_or(events["meal"], events["nip"]) | gave_up)

    def situations(self, senses: Floats, actions: Floats) -> Ints:
        """Thornton's four: nothing seen, going to something far or to something near, stopping."""
        closest = senses[:, : self.team.settings.rays.count].max(axis=1, initial=0)
        return np.select([closest == 0, self._are_still(actions), closest < NEAR], [0, 3, 1], 2)

    def _are_still(self, actions: Floats) -> Bools:
        """Whether two wheels that made the same moves would both be all but at rest."""
        robot, drives = self.team.settings, actions[:, : self.team.drive_channels]
        if robot.drive.type != "differential":
            moves = drive_of(robot).moves(robot, drives)
            moves[:, 0] = np.hypot(moves[:, 0], moves[:, 1])
            drives = DifferentialDrive.actions(robot, moves)
        return _are_weak(drives)

    def shapes(self, robots: Robots) -> list[Shape]:
        return [Disc("reach", (x, y), self._target.reach) for x, y in robots.positions.tolist()]

    def roles(self, arena: int) -> dict[int, Role]:
        small = self._target.is_small(self.state.objects.half_sizes[arena, TARGET, 0])
        return {TARGET: "food" if small else "hazard"}

    def layout(self, arena: int) -> dict[str, dict[str, Any]]:
        x, y, _, radius, _ = self.state.objects.table[arena, TARGET].tolist()
        return {"target": {"position": rounded(x, y), "radius": round(radius, 6)}}

    def _first_with_room(self, robots: Robots, distances: Floats, radii: Floats) -> Floats:
        """In each arena, the first random place this far off that would hold any target."""
        state, target, batch = self.state, self._target, robots.batch
        centres = robots.positions[:: self.team.count, None]
        for tries in TRIES:
            draws = self.team.stream("targets").uniform(batch.episodes, batch.cycles, 2 + tries)
            bearings = draws[:, 2:] * math.tau
            directions = np.stack([np.cos(bearings), np.sin(bearings)], axis=2)
            places = centres + distances[:, None, None] * directions
            state.bounds.wrap(places)
            flat = places.reshape(-1, 2), batch.arenas.repeat(tries)
            clear = state.are_clear_of_solids(*flat, target.largest).reshape(-1, tries)
            if state.bounds.wraps:  # In a small arena, a place can come round to the animat again.
                apart = np.linalg.norm(state.bounds.shortest(places - centres), axis=2)
                clear &= apart > radii[:, None] + target.reach
            if state.scene.arena.boundary == "walls":
                clear &= state.bounds.contains(places)
            if clear.any(axis=1).all():
                return np.asarray(places[np.arange(len(places)), clear.argmax(axis=1)])
        raise InputError(
            "there is no room for the target. Use a larger arena, fewer objects, "
            "or a smaller target.start_gap or target.large_radius."
        )


@njit(cache=True)
def _are_weak(drives: Floats) -> Bools:
    weak = np.empty(len(drives), dtype=np.bool_)
    for row in range(len(drives)):
        weak[row] = abs(drives[row, 0]) < STILL and abs(drives[row, 1]) < STILL
    return weak


@njit(cache=True)
def _count_in_a_row(counts: Ints, slots: Ints, again: Bools) -> None:
    for row, slot in enumerate(slots):
        counts[slot] = counts[slot] + 1 if again[row] else 0
