"""A hand rule for foraging: conditional approach among many things, from the rays alone."""

import math
from typing import Any

import numpy as np

from controllers.rules.table import RuleTable
from controllers.rules.thornton import main_rays
from worlds.arrays import Bools, Floats, Ints
from worlds.world import World


class Forage(RuleTable):
    """Go for the nearest thing that is narrow enough to be food, and turn from anything else."""

    def __init__(self, world: World[Any]) -> None:
        columns, self._angles = main_rays(world)
        super().__init__(
            {
                "large thing in the way: swivel right": (1, 0),
                "large thing close on the right: veer left": (0.5, 1),
                "large thing close on the left: veer right": (1, 0.5),
                "small thing to the left: turn to it": (0.4, 1),
                "small thing to the right: turn to it": (1, 0.4),
                "small thing ahead: go for it": (1, 1),
                "nothing in the way: go forwards": (1, 1),
            },
            columns,
        )
        animat = world.scene.animat
        self._range, self._length = animat.rays.range, animat.length
        foods = [thing for thing in world.scene.objects if thing.role == "food"]
        self._food_width = 2 * max((max(thing.half_size) for thing in foods), default=0)

    def choose(self, senses: Floats) -> Ints:
        distances = np.where(senses > 0, (1 - senses) * self._range, 2 * self._range)
        small = self._are_small(distances) & (senses > 0)
        to_food = np.where(small, distances, np.inf)
        to_large = np.where(small | (senses == 0), np.inf, distances)
        bearing = np.where(small.any(axis=1), self._angles[to_food.argmin(axis=1)], 0)

        aside = distances * np.sin(self._angles)
        in_the_way = (abs(aside) < 0.75 * self._length) & (abs(self._angles) < math.pi / 2)
        room = np.minimum(2.2 * self._length, to_food.min(axis=1))
        blocked = np.where(in_the_way, to_large, np.inf).min(axis=1) < room
        close = to_large.min(axis=1) < self._length
        on_right = self._angles[to_large.argmin(axis=1)] < 0
        slack = math.radians(7)
        tests = [
            blocked,
            close & on_right,
            close,
            bearing > slack,
            bearing < -slack,
            small.any(axis=1),
        ]
        return np.select(tests, range(len(tests)), len(tests))

    def _are_small(self, distances: Floats) -> Bools:
        """Split the rays where the distance jumps; a narrow run in front of both sides is food."""
        n, count = distances.shape
        rays = np.arange(count)
        steps = np.diff(distances, axis=1)
        jumps, edge = abs(steps) > self._food_width, np.ones((n, 1), dtype=bool)
        first = np.maximum.accumulate(np.where(np.hstack([edge, jumps]), rays, 0), axis=1)
        last = np.where(np.hstack([jumps, edge]), rays, count)
        last = np.minimum.accumulate(last[:, ::-1], axis=1)[:, ::-1]
        in_front = np.take_along_axis(np.hstack([~edge, steps < 0]), first, axis=1)
        in_front &= np.take_along_axis(np.hstack([steps > 0, ~edge]), last, axis=1)
        width = (self._angles[first] - self._angles[last]) * distances
        return np.asarray(in_front & (width <= self._food_width))
