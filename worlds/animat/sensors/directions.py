"""The directions in which a sensor's parts face, in radians to the left of straight ahead."""

import math

import numpy as np

from worlds.arrays import Floats, Ints
from worlds.frame import Point


def unit_vectors(angles: Floats) -> Floats:
    """The cosines and sines (2, n) of `angles`, as a fan of rays is given."""
    return np.array([np.cos(angles), np.sin(angles)])


def ray_ends(pose: Floats, angles: Floats, lengths: Floats) -> list[tuple[Point, Point]]:
    """Where each ray from one `pose` starts and ends."""
    x, y, heading = pose.tolist()
    tips = (unit_vectors(heading + angles) * lengths).T + np.array([x, y])
    return [((x, y), (u, v)) for u, v in tips.tolist()]


def mirrors(stem: str, points: Floats) -> list[str | None]:
    """Name the mirror image of each numbered part, at `points` (n, 2) ahead and to the left.

    A part with no counterpart on the other side has none.
    """
    matches = np.isclose(points[:, None] * (1, -1), points).all(axis=2)
    return [f"{stem}{row.argmax() + 1}" if row.any() else None for row in matches]


def sector_angles(count: int) -> Floats:
    """The middles of equal sectors round the body. The first is ahead; the rest go clockwise."""
    return -math.tau / count * np.arange(count)


def sectors(bearings: Floats, count: int) -> Ints:
    """Which of those sectors each bearing falls in."""
    return np.asarray(np.rint(-bearings * count / math.tau).astype(np.int64) % count)
