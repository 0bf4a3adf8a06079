"""Compiled geometry: rays, gaps and wheels.

A pose is (x, y, angle). A thing is (x, y, angle, half width, half height), and is either a box
or an ellipse. `images` holds the offsets at which things repeat: just (0, 0) unless the arena
wraps. Compiled code checks no index, so only `Things`, which builds these arrays, calls with them.
"""

import math

import numpy as np
from numba import njit

from worlds.arrays import Bools, Floats, Ints


@njit(cache=True, error_model="numpy")
def _entry_into_square(x: float, y: float, dx: float, dy: float) -> float:
    """How far along (dx, dy) a ray from (x, y) first lies in the square of corners (±1, ±1)."""
    per_x, per_y = 1 / dx, 1 / dy
    enters = max(-x * per_x - abs(per_x), -y * per_y - abs(per_y), 0.0)
    leaves = min(-x * per_x + abs(per_x), -y * per_y + abs(per_y))
    return enters if enters <= leaves else math.inf


@njit(cache=True, error_model="numpy")
def _entry_into_circle(x: float, y: float, dx: float, dy: float) -> float:
    """The same for the unit circle."""
    outside, towards = x * x + y * y - 1, -(x * dx + y * dy)
    if outside <= 0:
        return 0.0
    discriminant = towards * towards - (dx * dx + dy * dy) * outside
    if towards <= 0 or discriminant < 0:
        return math.inf
    return outside / (towards + math.sqrt(discriminant))


@njit(cache=True, error_model="numpy")
def ray_lengths(
    poses: Floats,
    arenas: Ints,
    things: Floats,
    boxes: Bools,
    images: Floats,
    fan: Floats,
    reach: float,
) -> Floats:
    """The distance (n, rays) to the nearest thing along each ray; `reach` if there is none.

    `fan` holds the rays' directions (2, rays) for a heading of zero.
    """
    lengths = np.full((len(arenas), fan.shape[1]), reach)
    for row, arena in enumerate(arenas):
        heading_cos, heading_sin = math.cos(poses[row, 2]), math.sin(poses[row, 2])
        for index in range(len(boxes)):
            angle, a, b = things[arena, index, 2], things[arena, index, 3], things[arena, index, 4]
            for image in range(len(images)):
                x = poses[row, 0] - things[arena, index, 0] - images[image, 0]
                y = poses[row, 1] - things[arena, index, 1] - images[image, 1]
                if x * x + y * y > (reach + a + b) ** 2:
                    continue
                # Seen from the thing, and scaled by its size, it is a unit square or circle.
                cos, sin = (math.cos(angle), math.sin(angle)) if angle else (1.0, 0.0)
                x, y = cos * x + sin * y, cos * y - sin * x
                if abs(x) > reach + a or abs(y) > reach + b:
                    continue
                cos, sin = (
                    heading_cos * cos + heading_sin * sin,
                    heading_sin * cos - heading_cos * sin,
                )
                per_a, per_b = 1 / a, 1 / b
                for ray in range(fan.shape[1]):
                    # The tiny term keeps a ray that is parallel to a side from dividing by zero.
                    dx = (cos * fan[0, ray] - sin * fan[1, ray]) * per_a + 1e-200
                    dy = (sin * fan[0, ray] + cos * fan[1, ray]) * per_b + 1e-200
                    if boxes[index]:
                        length = _entry_into_square(x * per_a, y * per_b, dx, dy)
                    else:
                        length = _entry_into_circle(x * per_a, y * per_b, dx, dy)
                    lengths[row, ray] = min(lengths[row, ray], length)
    return lengths


@njit(cache=True, error_model="numpy")
def proximities(lengths: Floats, draws: Floats, reach: float, noise: float, steps: int) -> Floats:
    """Readings in multiples of 1/`steps`: 0 for a miss, and for a hit always more than that."""
    readings = np.zeros(lengths.shape)
    for row in range(lengths.shape[0]):
        for ray in range(lengths.shape[1]):
            if lengths[row, ray] < reach:
                distance = lengths[row, ray] * (1 + noise * (2 * draws[row, ray] - 1))
                readings[row, ray] = max(np.rint((1 - distance / reach) * steps), 1.0) / steps
    return readings


@njit(cache=True, error_model="numpy")
def are_clear(
    points: Floats,
    arenas: Ints,
    things: Floats,
    among: Ints,
    boxes: Bools,
    images: Floats,
    room: float,
) -> Bools:
    """Whether each point is surely more than `room` from the things numbered in `among`.

    It is exact for boxes and circles. Near an oval it may say no when the answer is yes.
    """
    clear = np.ones(len(arenas), dtype=np.bool_)
    for row, arena in enumerate(arenas):
        for index in among:
            angle, a, b = things[arena, index, 2], things[arena, index, 3], things[arena, index, 4]
            for image in range(len(images)):
                x = points[row, 0] - things[arena, index, 0] - images[image, 0]
                y = points[row, 1] - things[arena, index, 1] - images[image, 1]
                if x * x + y * y > (room + a + b) ** 2:
                    continue
                cos, sin = (math.cos(angle), math.sin(angle)) if angle else (1.0, 0.0)
                x, y = abs(cos * x + sin * y), abs(cos * y - sin * x)
                if max(x - a, 0.0) ** 2 + max(y - b, 0.0) ** 2 > room * room:
                    continue
                if boxes[index] or (x / a) ** 2 + (y / b) ** 2 <= (1 + room / min(a, b)) ** 2:
                    clear[row] = False
    return clear


@njit(cache=True)
def wheel_moves(poses: Floats, drives: Floats, stride: float, turn: float) -> Floats:
    """The change in each pose (n, 3) that left and right drives ask for.

    The body advances along its mid-turn heading, which is the chord of the wheels' arc.
    """
    moves = np.empty((len(poses), 3))
    for row in range(len(poses)):
        left, right = drives[row, 0], drives[row, 1]
        advance, spin = stride * (left + right) / 2, turn * (right - left)
        moves[row, 0] = advance * math.cos(poses[row, 2] + spin / 2)
        moves[row, 1] = advance * math.sin(poses[row, 2] + spin / 2)
        moves[row, 2] = spin
    return moves
