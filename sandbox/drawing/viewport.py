"""The part of a world that a rectangle shows, and the change from metres to pixels."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from pygame import Rect

from sandbox.simulation.trails import Trail
from worlds.arrays import Floats
from worlds.frame import Disc, Frame, Line, Point

FAR = 1e5  # pixels; pygame's coordinates are C ints, and it scans every row that a polygon spans


class Viewport(NamedTuple):
    rect: Rect
    centre: Point  # in the world
    scale: float  # pixels a metre

    def pixels(self, points: Floats) -> Floats:
        """Points (n, 2) of the world as places on the canvas."""
        offsets = (np.asarray(points) - self.centre) * (self.scale, -self.scale)
        return np.asarray(offsets.clip(-FAR, FAR) + self.rect.center)

    def pixel(self, point: Point) -> Point:
        """The same for one point, for which numpy would be slow."""
        (x, y), (middle_x, middle_y) = self.centre, self.rect.center
        right, down = (point[0] - x) * self.scale, (y - point[1]) * self.scale
        if abs(right) + abs(down) > FAR:
            right, down = min(max(right, -FAR), FAR), min(max(down, -FAR), FAR)
        return middle_x + right, middle_y + down

    def outline(self, points: Iterable[Point]) -> list[Point]:
        return list(map(self.pixel, points))

    def point(self, pixel: Sequence[float]) -> Point:
        (x, y), (middle_x, middle_y) = self.centre, self.rect.center
        return x + (pixel[0] - middle_x) / self.scale, y - (pixel[1] - middle_y) / self.scale


def extent(frame: Frame, trail: Trail | None = None) -> Floats:
    """The corners (2, 2) of the frame's view; without bounds, of its things and the trail."""
    view = np.reshape(frame.view, (2, 2)).astype(float)
    if not (frame.boundless and frame.focus):
        return view
    points = [frame.focus, *(robot.position for robot in frame.others)]
    for shape in frame.shapes:
        if isinstance(shape, Disc):
            (x, y), radius = shape.centre, shape.radius
            points += [(x - radius, y - radius), (x + radius, y + radius)]
        elif not isinstance(shape, Line):
            points += shape.points
    box = bounds(np.vstack([points, points if trail is None else trail.positions]))
    sides = np.ptp(box, axis=0)
    half = np.maximum(sides + 0.14 * sides.max(), np.ptp(view, axis=0) / 4) / 2
    return np.asarray(box.mean(axis=0) + np.array([-half, half]))


def fitted(rect: Rect, box: Floats) -> Viewport:
    """The viewport that shows all of `box`, with a slim margin."""
    (left, bottom), (right, top) = box.tolist()
    margin = 4 + min(rect.size) / 60
    scale = min((rect.width - margin) / (right - left), (rect.height - margin) / (top - bottom))
    return Viewport(rect, ((left + right) / 2, (bottom + top) / 2), max(scale, 1e-9))


def bounds(points: Floats) -> Floats:
    return np.array([points.min(axis=0), points.max(axis=0)])


def round_up(least: float, steps: Sequence[float] = (1, 2, 5)) -> float:
    """The first round number from `least` on: one of the `steps` times a power of ten."""
    decade = 10.0 ** math.floor(math.log10(least))
    return next(step * decade for step in (*steps, 10, 20) if step * decade >= least)
