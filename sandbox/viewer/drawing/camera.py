"""Which part of a world a pane shows, and the change from metres to pixels."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from pygame import Rect

from sandbox.viewer.session.run import Snapshot
from worlds.arrays import Floats
from worlds.frame import Disc, Frame, Line, Point

ZOOMS = (0.25, 24)
FAR = 1e5  # pixels; pygame's coordinates are C ints, and it scans every row that a polygon spans
FOLLOWING_ZOOM = 2.5
EASING = 5  # how much of the gap to its goal the camera closes in a second, as a rate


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


class Camera:
    """One for all panes, so that they can be compared at a glance."""

    def __init__(self) -> None:
        self._box = np.array([(0.0, 0.0), (1.0, 1.0)])  # lower left and upper right corners
        self._episode = -1
        self.glides = False
        self.reset()

    def reset(self) -> None:
        self.zoom, self.follows = 1.0, False
        self._shift = np.zeros(2)

    def aim(self, snapshots: Sequence[Snapshot], seconds: float) -> None:
        """Glide towards a view of all that matters, or cut to it in a new episode."""
        goal = _hull(np.vstack([extent(shot.frame, shot.trail) for shot in snapshots]))
        cut, self._episode = snapshots[0].episode != self._episode, snapshots[0].episode
        gap, span = goal - self._box, np.ptp(self._box, axis=0).max()
        spare = gap * [[1], [-1]] / span  # on each side; below zero, the goal sticks out
        will_do = snapshots[0].frame.boundless and spare.min() > -0.04 and spare.max() < 0.3
        if will_do and not (cut or self.glides):  # A view that never rests is tiring to watch.
            return
        self.glides = not cut and abs(gap).max() > 2e-3 * span
        self._box = self._box + gap * min(EASING * seconds, 1) if self.glides else goal

    def viewport(self, rect: Rect, frame: Frame) -> Viewport:
        whole = fitted(rect, self._box)
        x, y = frame.focus if self.follows and frame.focus else whole.centre + self._shift
        return Viewport(rect, (float(x), float(y)), whole.scale * self.zoom)

    def pan(self, viewport: Viewport, pixels: Sequence[float]) -> None:
        if self.follows:
            self.follows, self._shift = False, viewport.centre - self._box.mean(axis=0)
        self._shift -= np.multiply(pixels, (1, -1)) / viewport.scale

    def magnify(self, factor: float, towards: Point | None = None) -> None:
        """Zoom, keeping the point `towards` where it is on the screen."""
        zoom = min(max(self.zoom * factor, ZOOMS[0]), ZOOMS[1])
        if towards and not self.follows:
            self._shift += (towards - self._box.mean(axis=0) - self._shift) * (1 - self.zoom / zoom)
        self.zoom = zoom

    def toggle_following(self) -> None:
        if self.follows:
            self.reset()
        else:
            self.follows, self.zoom = True, max(self.zoom, FOLLOWING_ZOOM)


def extent(frame: Frame, trail: Floats | None = None) -> Floats:
    """The corners (2, 2) of the frame's view; without bounds, of its things and the trail."""
    view = np.reshape(frame.view, (2, 2)).astype(float)
    if not (frame.boundless and frame.focus):
        return view
    points = [frame.focus]
    for shape in frame.shapes:
        if isinstance(shape, Disc):
            (x, y), radius = shape.centre, shape.radius
            points += [(x - radius, y - radius), (x + radius, y + radius)]
        elif not isinstance(shape, Line):
            points += shape.points
    box = _hull(np.vstack([points, points if trail is None else trail[:, :2]]))
    sides = np.ptp(box, axis=0)
    half = np.maximum(sides + 0.14 * sides.max(), np.ptp(view, axis=0) / 4) / 2
    return np.asarray(box.mean(axis=0) + np.array([-half, half]))


def fitted(rect: Rect, box: Floats) -> Viewport:
    """The lens that shows all of `box`, with a slim margin."""
    (left, bottom), (right, top) = box.tolist()
    margin = 4 + min(rect.size) / 60
    scale = min((rect.width - margin) / (right - left), (rect.height - margin) / (top - bottom))
    return Viewport(rect, ((left + right) / 2, (bottom + top) / 2), max(scale, 1e-9))


def _hull(points: Floats) -> Floats:
    return np.array([points.min(axis=0), points.max(axis=0)])
