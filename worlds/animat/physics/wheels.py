"""From the drives of two wheels to a move."""

import math

import numpy as np
from numba import njit

from worlds.animat.scene.robots import Animat
from worlds.arrays import Floats


def wheel_moves(animat: Animat, poses: Floats, drives: Floats) -> Floats:
    """The change in each pose (n, 3) that left and right drives ask for."""
    return _moves(poses, drives, animat.stride, math.radians(animat.turn_degrees))


@njit(cache=True)
def _moves(poses: Floats, drives: Floats, stride: float, turn: float) -> Floats:
    """The body advances along its mid-turn heading, which is the chord of the wheels' arc."""
    moves = np.empty((len(poses), 3))
    for row in range(len(poses)):
        left, right = drives[row, 0], drives[row, 1]
        advance, spin = stride * (left + right) / 2, turn * (right - left)
        moves[row, 0] = advance * math.cos(poses[row, 2] + spin / 2)
        moves[row, 1] = advance * math.sin(poses[row, 2] + spin / 2)
        moves[row, 2] = spin
    return moves
