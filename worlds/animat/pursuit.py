"""Pursuit: the leading animat wanders at random. Rays see it, but nothing collides with it."""

import math
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from worlds.animat import geometry
from worlds.animat.editing import EditableWorld, degrees, rounded
from worlds.animat.scene import Angle, AnimatScene, Coordinate, Length, Thing
from worlds.animat.things import Kind
from worlds.animat.world import Events
from worlds.arrays import Bools, Floats, Ints
from worlds.randomness import RandomStream
from worlds.settings import Settings, Share, or_word
from worlds.world import LOW, Percept

LEADER = 0  # its index among the things


class Leader(Settings):
    side: Length = Field(0.22, description="it is a square")
    speed: float = Field(1.25, ge=0, le=10, description="its drive, against the pursuer's")
    straight: Share = Field(0.3, description="the chance of going straight; else left or right")
    inner_drive: Share = Field(0.4, description="of the slower wheel in a turn")
    position: Annotated[tuple[Coordinate, Coordinate] | Literal["ahead"], or_word("ahead")] = Field(
        "ahead", description="[x, y], or ahead: head_start in front of the pursuer"
    )
    head_start: Length = 0.2
    heading_degrees: Angle = "random"


class PursuitScene(AnimatScene):
    leader: Leader = Leader()

    @model_validator(mode="after")
    def _has_no_walls(self) -> Self:
        if self.arena.boundary == "walls":
            raise ValueError(
                "the leader would pass through walls; make arena.boundary wrap or open"
            )
        return self


class Pursuit(EditableWorld[PursuitScene]):
    metrics = ("distance",)
    goals = (("distance", LOW),)
    own_things = (Kind("the leader", "leader", Thing(shape="box", position="random", size=(1, 1))),)

    def __init__(self, scene: PursuitScene, size: int, seed: int) -> None:
        super().__init__(scene, size, seed)
        self._whims = RandomStream(seed, "leader")
        leader = scene.leader
        self._drives = np.array(
            [(1, 1), (leader.inner_drive, 1), (1, leader.inner_drive)], dtype=float
        )
        self._drives *= leader.speed
        self._cuts = np.array([leader.straight, (1 + leader.straight) / 2])

    def place_own_things(self, arenas: Ints, episodes: Ints) -> None:
        leader, poses = self.scene.leader, self.poses[arenas]
        poses[:, 0] += leader.head_start * np.cos(poses[:, 2])
        poses[:, 1] += leader.head_start * np.sin(poses[:, 2])
        if leader.position != "ahead":
            poses[:, :2] = leader.position
        poses[:, 2] = (
            self._whims.uniform(episodes, np.full_like(episodes, -1), 1)[:, 0] * math.tau
            if leader.heading_degrees == "random"
            else math.radians(leader.heading_degrees)
        )
        self._put_leaders(arenas, poses)
        self.things.table[arenas, LEADER, 3:] = leader.side / 2

    def advance(self, percept: Percept, actions: Floats) -> tuple[Events, Bools]:
        events, ended = super().advance(percept, actions)
        arenas = percept.arenas
        draws = self._whims.uniform(percept.episodes, percept.cycles, 1)[:, 0]
        drives = self._drives.take(self._cuts.searchsorted(draws, side="right"), axis=0)
        leaders = self.things.table[arenas, LEADER, :3]
        leaders += geometry.wheel_moves(leaders, drives, self.stride, self.turn_rate)
        self._put_leaders(arenas, leaders)
        offsets = self.things.shortest(leaders[:, :2] - self.poses[arenas, :2])
        events["distance"] = np.hypot(*offsets.T) / math.hypot(*self.things.extent)
        return events, ended

    def own_layout(self, arena: int) -> dict[str, dict[str, Any]]:
        x, y, heading, half_side, _ = self.things.table[arena, LEADER].tolist()
        place = {"position": rounded(x, y), "heading_degrees": degrees(heading)}
        return {"leader": {**place, "side": round(2 * half_side, 6)}}

    def _put_leaders(self, arenas: Ints, poses: Floats) -> None:
        self.things.wrap(poses[:, :2])
        self.things.table[arenas, LEADER, :3] = poses
