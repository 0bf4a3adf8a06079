"""The right-hand rule for mazes. It finds any goal that lies beside the wall that it follows."""

import math
from typing import Any

import numpy as np
from numba import njit

from controllers.controller import Controller
from controllers.rules.thornton import main_rays
from learners.explanation import Explanation
from worlds.arrays import Floats, Ints
from worlds.world import Percept, World

GAP = 0.8  # from its centre to the wall, in body lengths
NEAR = 1.7  # A wall within this many gaps is followed.
GAIN = 1.5  # radians away from the wall, for each gap too near it
REASONS = (
    "a wall is near: keep it on the right",
    "the wall has ended: curve right, round its end",
    "no wall is near: go straight on",
)


class FollowWall(Controller):
    def __init__(self, world: World[Any]) -> None:
        animat = world.scene.animat
        columns, angles = main_rays(world)
        watched = (angles < math.radians(50)) & (angles > math.radians(-140))
        self._rays = np.array(columns)[watched], angles[watched], animat.rays.range
        self._body = GAP * animat.length, animat.stride, math.radians(animat.turn_degrees)
        self._curving = np.zeros(world.size * animat.count)  # radians left to seek a lost wall

    def act(self, percept: Percept) -> Floats:
        return self._steer(percept, self._curving)[0]

    def explain(self, percept: Percept) -> Explanation:
        return Explanation((REASONS[self._steer(percept, self._curving.copy())[1][0]],))

    def _steer(self, percept: Percept, curving: Floats) -> tuple[Floats, Ints]:
        rows = percept.rows
        return _follow(percept.values, rows.slots, rows.cycles, curving, self._rays, self._body)


@njit(cache=True)
def _follow(
    senses: Floats,
    slots: Ints,
    cycles: Ints,
    curving: Floats,
    rays: tuple[Ints, Floats, float],
    body: tuple[float, float, float],
) -> tuple[Floats, Ints]:
    """The drives, and the number of the reason for them."""
    (columns, angles, reach), (gap, stride, most) = rays, body
    drives, reasons = np.empty((len(senses), 2)), np.zeros(len(senses), dtype=np.int64)
    for row, slot in enumerate(slots):
        if cycles[row] == 0:
            curving[slot] = 0
        # Each near hit asks for a heading that would pass it on the right. The leftmost wins.
        turn = -math.inf
        for ray, column in enumerate(columns):
            gaps = (1 - senses[row, column]) * reach / gap
            if senses[row, column] > 0 and gaps < (NEAR if angles[ray] < 0.1 else 0.8):
                passing = math.asin(1 / gaps) if gaps > 1 else math.pi / 2 + GAIN * (1 - gaps)
                turn = max(turn, angles[ray] + passing)
        if turn > -math.inf:
            turn, curving[slot] = turn / 2, 1.5 * math.pi
        elif curving[slot] > 0:
            turn, reasons[row] = -stride / gap, 1
            curving[slot] += turn
        else:
            turn, reasons[row] = 0.0, 2
        share = min(max(turn / most, -1.0), 1.0)
        drives[row, 0], drives[row, 1] = min(1 - share, 1.0), min(1 + share, 1.0)
    return drives, reasons
