"""Compiled geometry of the robots themselves, as discs that other robots' rays meet."""

import math

from numba import njit

from worlds.arrays import Floats, Ints


@njit(cache=True, error_model="numpy")
def cast(
    origins: Floats,
    bodies: Ints,
    poses: Floats,
    radii: Floats,
    first_robot: int,
    offsets: Floats,
    fan: Floats,
    lengths: Floats,
    things: Ints,
) -> None:
    """Shorten the rays that meet another robot of their arena first."""
    for row, body in enumerate(bodies):
        cos, sin = math.cos(origins[row, 2]), math.sin(origins[row, 2])
        first = body - body % len(radii)
        for other, radius in enumerate(radii):
            for image in range(len(offsets) if first + other != body else 0):
                x = poses[first + other, 0] + offsets[image, 0] - origins[row, 0]
                y = poses[first + other, 1] + offsets[image, 1] - origins[row, 1]
                x, y = cos * x + sin * y, cos * y - sin * x
                for ray in range(fan.shape[1]):
                    along, across = (
                        x * fan[0, ray] + y * fan[1, ray],
                        x * fan[1, ray] - y * fan[0, ray],
                    )
                    if along > 0 and abs(across) < radius:
                        length = max(along - math.sqrt(radius**2 - across**2), 0.0)
                        if length < lengths[row, ray]:
                            lengths[row, ray], things[row, ray] = length, first_robot + other
