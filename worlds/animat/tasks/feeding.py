"""Eating: the rules that join any task whose scene has food or hazards."""

import math

import numpy as np

from worlds.animat.bounds import ABSENT
from worlds.animat.placement import Placement
from worlds.animat.robots import Robots, Team
from worlds.animat.tasks.task import Task
from worlds.spec import BAD, GOOD, HIGH, Metric
from worlds.world import Batch, Events

MEAL, NIP = Metric("meal"), Metric("nip")
DISCRIMINATION = Metric("discrimination", event="meal", minus=NIP, low=-math.inf, better=HIGH)


class Feeding(Task):
    """What is touched is eaten. If it was placed at random, it grows back elsewhere."""

    metrics = (MEAL, NIP)
    marks = {"meal": GOOD, "nip": BAD}

    def __init__(self, team: Team) -> None:
        super().__init__(team)
        types = self.state.objects.types
        self._edible = np.flatnonzero([each.settings.is_edible for each in types])
        self._is_food = np.array([each.role == "food" for each in types], dtype=bool)
        self.dormant = () if len(self.state.objects.named("hazard")) else ("nip",)
        self._placement = Placement(self.state)

    def events(self, robots: Robots) -> Events:
        state, objects = self.state, self.state.objects
        meals, nips = np.zeros((2, len(robots)))
        starts = robots.previous_poses[:, :2].copy()
        moves = state.bounds.shortest(robots.positions - starts)
        radius = self.team.settings.length / 2
        rows, indices, poses, gaps = objects.sweep(
            starts, moves, robots.arenas, self._edible, radius
        )
        if len(rows):
            reached = state.are_in_sight(poses, robots.arenas[rows], gaps)
            for index in np.unique(indices[reached]).tolist():
                eaters = rows[reached & (indices == index)]
                eaters = eaters[np.unique(robots.arenas[eaters], return_index=True)[1]]  # one each
                (meals if self._is_food[index] else nips)[eaters] += 1
                later = robots.cycles[eaters] + 1
                self._regrow(index, Batch(robots.arenas[eaters], robots.episodes[eaters], later))
        return {"meal": meals, "nip": nips}

    def _regrow(self, index: int, batch: Batch) -> None:
        self.state.objects.positions[batch.arenas, index] = ABSENT
        if self.state.objects.types[index].settings.position == "random":
            self._placement.scatter(index, batch)
